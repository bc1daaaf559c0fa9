#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/study/study.h"

namespace gazewright::experiment {

struct RecalibrationOptions {
  std::set<int> dropped_points;  // Numbered from 1, as in CalibrationLayout.
  std::string reason;
  std::optional<double> camera_distance_mm;  // Sets the head compensation of a session without a head-movement step.
};

// Refits the calibrations of `session` from its raw pupil and glint positions, refines them at its drift checks, remaps
// all samples, and stores them as a gaze correction. The session file is not modified. Validation points are excluded
// from the fit, so they remain an independent measure of it.
void recalibrateSession(const Study& study, const Session& session, const RecalibrationOptions& options);

}  // namespace gazewright::experiment
