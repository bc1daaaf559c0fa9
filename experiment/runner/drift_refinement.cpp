#include "experiment/runner/drift_refinement.h"

#include "experiment/runner/calibration_routine.h"
#include "tracker/sources/eye_tracker.h"

namespace gazewright::experiment {

bool isUsableForRefinement(const DriftCheck& check, Point target_px, const StudySettings& settings) {
  return settings.screen->computeAngleDeg(target_px, target_px + check.offset_px) <= settings.protocol.max_drift_deg;
}

void applyDriftRefinement(SessionContext& context) {
  if (tracker::EyeTracker* eye_tracker = context.frame_loop.getSource().getEyeTracker())
    eye_tracker->applyQueuedDriftCheck();
}

void queueDriftRefinement(SessionContext& context, Point target_px, const DriftCheck& check) {
  tracker::EyeTracker* eye_tracker = context.frame_loop.getSource().getEyeTracker();
  if (!eye_tracker || !isUsableForRefinement(check, target_px, context.record.header.settings)) return;
  eye_tracker->queueDriftCheck(getTargetFrames({target_px, check.fixation_interval}, tracker::TargetKind::DriftCheck,
                                               context.frame_loop.getGazeHistory(),
                                               context.frame_loop.getEyeHistory()));
}

}  // namespace gazewright::experiment
