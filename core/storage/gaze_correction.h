#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gaze/gaze_sample.h"
#include "core/gaze/tracker_sample.h"
#include "core/study/study_layout.h"

namespace gazewright::inline core {

// Gaze recomputed by offline recalibration. It is stored outside the session file, and overrides the recorded gaze.
struct GazeCorrection {
  std::string reason;
  std::vector<GazeSample> gaze;        // Replaces the leading samples; a resumed session has more.
  std::vector<TrackerSample> samples;  // Unless empty, these replace them instead, in all channels.
};

// Returns the path in corrections/ for `session_uuid` and `extension`.
[[nodiscard]] Path getCorrectionPath(const StudyLayout& study, const std::string& session_uuid, const char* extension);

[[nodiscard]] std::optional<GazeCorrection> readGazeCorrection(const StudyLayout& study,
                                                               const std::string& session_uuid);
// Takes the StudyWriteLock. Removes the stored correction if `correction` is nullopt.
void writeGazeCorrection(const StudyLayout& study, const std::string& session_uuid,
                         const std::optional<GazeCorrection>& correction);

}  // namespace gazewright::inline core
