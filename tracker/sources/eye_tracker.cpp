#include "tracker/sources/eye_tracker.h"

#include <utility>

namespace gazewright::tracker {

SourceSample EyeTracker::trackFrame(double time_ms, const GreyImage& frame) {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(is_calibration_new_, false))
      calibration_ ? detector_.lockEyes(*calibration_) : detector_.unlockEyes();
  }
  FrameFeatures features = detector_.detectFeatures(frame);
  const std::scoped_lock lock(mutex_);
  if (!frame.empty()) {
    rate_meter_.addEvent(time_ms);
    frame_ = frame;
    features_ = features;
  }
  return {makeTrackerSample(time_ms, features, calibration_), std::move(features)};
}

void EyeTracker::setRigGeometry(const RigGeometry& rig) {
  const std::scoped_lock lock(mutex_);
  rig_ = rig;
}

std::optional<std::string> EyeTracker::fitCalibration(std::span<const TargetFrames> targets) {
  std::unique_lock lock(mutex_);
  const RigGeometry rig = rig_;
  lock.unlock();  // Tracking continues during the fit.
  std::optional<Calibration> fitted = Calibration::fromTargets(targets, rig);
  lock.lock();
  calibration_ = std::move(fitted);
  is_calibration_new_ = true;
  queued_drift_check_.reset();
  return calibration_.transform(&Calibration::formatSummary);
}

void EyeTracker::queueDriftCheck(TargetFrames check) {
  const std::scoped_lock lock(mutex_);
  queued_drift_check_ = std::move(check);
}

void EyeTracker::applyQueuedDriftCheck() {
  const std::scoped_lock lock(mutex_);
  if (queued_drift_check_ && calibration_) calibration_->addDriftCheck(*queued_drift_check_);
  queued_drift_check_.reset();
}

SourceStatus EyeTracker::getStatus() const {
  const std::scoped_lock lock(mutex_);
  const QImage view(frame_.data, frame_.cols, frame_.rows, static_cast<qsizetype>(frame_.step),
                    QImage::Format_Grayscale8);
  return {.rate_hz = rate_meter_.getRateHz(),
          .eye_image = view.copy(),
          .eye = features_.first,
          .second_eye = features_.second,
          .head = calibration_.and_then(&Calibration::computeHeadPosition)};
}

}  // namespace gazewright::tracker
