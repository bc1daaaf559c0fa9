#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "tracker/calibration/target_frames.h"

namespace gazewright::tracker {

class BinocularDetector;

// Reads a CSV with the columns file, frame, target_x and target_y, and runs `detector` on the listed frames. File paths
// are relative to `table_path`, and frame is empty for an image. Consecutive rows with equal coordinates form one
// target. The optional column head_movement is 1 where the subject moved the head while fixating. Calls `on_warning`
// for each corrupt frame.
[[nodiscard]] std::vector<TargetFrames> readCalibrationTable(const Path& table_path, BinocularDetector& detector,
                                                             const std::function<void(std::string_view)>& on_warning);

}  // namespace gazewright::tracker
