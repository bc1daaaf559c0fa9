#pragma once

#include <span>

#include "experiment/runner/session_context.h"
#include "tracker/calibration/target_frames.h"

namespace gazewright::experiment {

enum class CalibrationStart { Calibrate, Validate };

// Runs a calibration, its head-movement step and a validation on other points until an attempt is accepted, and records
// every attempt. If `start` is Validate, the current calibration is validated first. Returns whether the accepted
// attempt passed validation.
bool establishCalibration(SessionContext& context, CalibrationStart start);

// Measures the calibration drift at the end of the session.
void runClosingValidation(SessionContext& context);

// Returns the features of the frames during which `target` was displayed. `frames` is parallel to `gaze`.
[[nodiscard]] tracker::TargetFrames getTargetFrames(const TargetPresentation& target, tracker::TargetKind kind,
                                                    std::span<const GazeSample> gaze,
                                                    std::span<const FrameFeatures> frames);

}  // namespace gazewright::experiment
