#pragma once

#include <string>

#include "core/io/readers/recording.h"

namespace gazewright::inline core {

// Returns a summary of `file` as a JSON object, with null for unknown values.
[[nodiscard]] std::string formatInspectionJson(const RecordingFile& file);

// Returns a one-line summary, such as "1 subject, 16 trials, 70399 samples at 1000 Hz (6.3% lost), 255 fixations".
[[nodiscard]] std::string formatContentSummary(const RecordingFile& file);

}  // namespace gazewright::inline core
