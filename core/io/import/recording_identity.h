#pragma once

#include <string>
#include <vector>

#include "core/io/readers/formats.h"

namespace gazewright::inline core {

// The values by which a recording is recognised under any file name and in any copy of a study.
struct RecordingIdentity {
  // From the file's decompressed bytes and the recording's index, so it is independent of the ReadOptions. Further
  // elements are from the compressed bytes, which format version 1 used.
  std::vector<std::string> uuids;
  // From the recording's values, so it is independent of the text encoding and of the file's other recordings.
  std::string content_hash;
  std::vector<TrackerSample> probe_samples;  // A sparse subset of the samples that have a position.
};

struct IdentifiedFile {
  RecordingFile file;
  std::vector<RecordingIdentity> identities;  // One per element of `file.recordings`.
};

// Calls readRecordingFile, and computes the identity of each recording.
[[nodiscard]] IdentifiedFile readIdentifiedFile(const Path& path, const ReadOptions& options, const Progress& progress);

}  // namespace gazewright::inline core
