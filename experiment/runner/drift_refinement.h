#pragma once

#include "experiment/runner/session_context.h"

// Refinement of the camera's calibration from drift checks. A check takes effect at the start of the next one, so the
// offset of a trial is measured with the mapping that the trial uses, and is not corrected twice. A source without
// an EyeTracker is unaffected.
namespace gazewright::experiment {

// Returns false if the offset of `check` exceeds max_drift_deg: the subject may have looked elsewhere.
[[nodiscard]] bool isUsableForRefinement(const DriftCheck& check, Point target_px, const StudySettings& settings);

// Call before presenting the target of a drift check.
void applyDriftRefinement(SessionContext& context);

// Call while the frame loop's history still contains `check`.
void queueDriftRefinement(SessionContext& context, Point target_px, const DriftCheck& check);

}  // namespace gazewright::experiment
