#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/study/session.h"
#include "core/study/study_layout.h"

namespace gazewright::inline core {

// The identifiers by which one subject's data is recognised. None of them reveals the subject's id.
struct SubjectIdentifiers {
  std::set<std::string> keys;
  std::set<std::string> session_uuids;
  std::set<std::string> content_hashes;

  void addSession(const SessionHeader& header);
  void addAll(const SubjectIdentifiers& other);
  [[nodiscard]] bool intersects(const SubjectIdentifiers& other) const;
  friend bool operator==(const SubjectIdentifiers&, const SubjectIdentifiers&) = default;
};

// The subjects who were deleted from a study.
struct Withdrawals {
  std::vector<SubjectIdentifiers> subjects;
  int unidentified_count = 0;  // Format version 1 stored only a count.

  [[nodiscard]] int getCount() const { return unidentified_count + static_cast<int>(subjects.size()); }
  // Returns whether the key, UUID or content hash of `header` is that of a withdrawn subject.
  [[nodiscard]] bool containsSession(const SessionHeader& header) const;
  [[nodiscard]] bool containsSubject(const SubjectIdentifiers& subject) const;
  // Throws Error if `session_uuid` is withdrawn. It guards writes that are based on an earlier snapshot of `study`.
  void requireSessionRetained(const StudyLayout& study, const std::string& session_uuid) const;
  // Unites `subject` with the entries that it intersects.
  void addSubject(SubjectIdentifiers subject);
  // Idempotent. Copies of a study share their history, so `unidentified_count` becomes the maximum of the two.
  void addAll(const Withdrawals& other);
  friend bool operator==(const Withdrawals&, const Withdrawals&) = default;
};

// Throws Error if a file is corrupt.
[[nodiscard]] Withdrawals readWithdrawals(const StudyLayout& study);
// Does not take the StudyWriteLock. Writes nothing if the count is 0.
void writeWithdrawals(const StudyLayout& study, const Withdrawals& withdrawals);

}  // namespace gazewright::inline core
