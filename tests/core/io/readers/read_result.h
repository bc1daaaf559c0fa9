#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/io/readers/formats.h"
#include "tests/support/files.h"

namespace gazewright::inline core {

struct ReadResult {
  ReadResult(const Path& path, const ReadOptions& options = {})
      : file(readRecordingFile(path, options,
                               [this](std::size_t, const TrackerSample& sample) { samples.push_back(sample); })),
        first_recording(file.recordings.front()) {}

  std::vector<TrackerSample> samples;
  RecordingFile file;
  Recording first_recording;
};

inline ReadResult readFromText(std::string_view text, const ReadOptions& options = {}) {
  const TemporaryDirectory directory;
  return {directory.writeFile("recording", text), options};
}

inline ReadOptions makeMappingOptions(std::initializer_list<std::string_view> assignments) {
  ReadOptions options;
  for (const std::string_view assignment : assignments) options.mapping.applyAssignment(assignment);
  return options;
}

inline auto requiresOption(const char* option) {
  return testing::ElementsAre(testing::Field(&MissingParameter::option_hint, testing::HasSubstr(option)));
}

}  // namespace gazewright::inline core
