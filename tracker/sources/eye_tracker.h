#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "tracker/calibration/binocular_detector.h"
#include "tracker/calibration/calibration.h"
#include "tracker/sources/gaze_source.h"
#include "tracker/sources/rate_meter.h"

namespace gazewright::tracker {

// Converts frames to samples for every frame-based source. One thread may track while another calibrates and reads the
// status.
class EyeTracker {
 public:
  // An empty `frame` gives a lost sample. `frame` is retained for the status, so the caller must not modify it
  // afterwards.
  [[nodiscard]] SourceSample trackFrame(double time_ms, const GreyImage& frame);

  // Applies to later calls of fitCalibration.
  void setRigGeometry(const RigGeometry& rig);
  // See GazeSource::fitCalibration. Discards a queued drift check.
  std::optional<std::string> fitCalibration(std::span<const TargetFrames> targets);
  // `check` refines the calibration at the next call of applyQueuedDriftCheck.
  void queueDriftCheck(TargetFrames check);
  void applyQueuedDriftCheck();

  // Sets the rate, the latest frame, its features and the head position.
  [[nodiscard]] SourceStatus getStatus() const;

 private:
  BinocularDetector detector_;
  mutable std::mutex mutex_;  // Guards the members below.
  RigGeometry rig_;
  std::optional<Calibration> calibration_;
  bool is_calibration_new_ = false;  // The tracking thread has not yet passed it to `detector_`.
  std::optional<TargetFrames> queued_drift_check_;
  GreyImage frame_;
  FrameFeatures features_;
  RateMeter rate_meter_;
};

}  // namespace gazewright::tracker
