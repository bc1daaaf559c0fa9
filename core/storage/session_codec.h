#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/study/session.h"

// Serialisation of a session file's records as JSON.
namespace gazewright::inline core {

// A record supersedes earlier records with the same `kind` and `index`.
struct EncodedRecord {
  std::string kind;
  std::size_t index = 0;
  std::string json;
};

[[nodiscard]] EncodedRecord encodeRecord(const SessionHeader& header);
[[nodiscard]] EncodedRecord encodeRecord(std::size_t index, const CalibrationAttempt& attempt);
[[nodiscard]] EncodedRecord encodeRecord(std::size_t index, const TrialRecord& trial);
[[nodiscard]] EncodedRecord encodeRecord(std::size_t index, const ImportedValidation& validation);
// Returns the header, attempts, trials and imported validations of `session`.
[[nodiscard]] std::vector<EncodedRecord> encodeRecords(const SessionRecord& session);
// `records` must be in the order of their indices within each kind.
[[nodiscard]] SessionRecord decodeRecords(std::span<const EncodedRecord> records, int format_version);

// Returns all records of `session` as one JSON document.
[[nodiscard]] std::string formatSessionJson(const SessionRecord& session);
// Accepts every supported format version.
[[nodiscard]] SessionRecord readSessionJson(const Path& path);

}  // namespace gazewright::inline core
