#pragma once

#include <vector>

#include "analysis/evaluation/analysis.h"

namespace gazewright::analysis {

// One viewer's gaze on one image over time. Times are relative to image onset; positions are in image pixels.
struct GazeTrace {
  Scanpath path;                    // Each fixation has an onset and a duration.
  std::vector<GazeSample> samples;  // Corrected like the fixations. Empty for fixation-only data.
  std::vector<GazeEvent> events;    // Indices and positions are unset.
  double from_ms = 0;
  double to_ms = 0;
};

// Reads the session file. Returns nullopt if `viewer` has no scanpath on the image.
[[nodiscard]] std::optional<GazeTrace> loadGazeTrace(const Analysis& analysis, std::size_t image_index,
                                                     std::string_view viewer);

// Returns `path` with missing durations set to `kDefaultFixationMs` and missing onsets estimated.
[[nodiscard]] Scanpath fillMissingTimes(Scanpath path);

}  // namespace gazewright::analysis
