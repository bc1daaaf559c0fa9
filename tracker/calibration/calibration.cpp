#include "tracker/calibration/calibration.h"

#include <format>
#include <utility>

#include "core/base/error.h"

namespace gazewright::tracker {
namespace {

std::optional<double> getPupilSize(const FrameFeatures& frame, EyeSlot slot) {
  const EyeFeatures* eye = findVisibleEye(frame, slot);
  return eye ? std::optional(eye->pupil->major) : std::nullopt;
}

// The cross-validated error is itself noisy, so two eyes have about equal weights unless one is poorly calibrated.
double computeErrorVariance(const EyeCalibration& eye) {
  return square(eye.getMapping().getErrorPx()) + square(0.1 * eye.getMapping().getModel().getTargetSpreadPx());
}

}  // namespace

Calibration::Calibration(std::vector<EyeCalibration> eyes) : eyes_(std::move(eyes)) {
  if (!isBinocular()) return;
  // A pupil moves towards the subject's right eye when the gaze moves right, whichever way the camera is mounted.
  const Point baseline = eyes_[1].getCalibratedPupil().centre - eyes_[0].getCalibratedPupil().centre;
  if (eyes_[0].getMapping().getModel().alignWithScreen(baseline).x < 0) std::swap(eyes_[0], eyes_[1]);
  const double left_variance = computeErrorVariance(eyes_[0]);
  position_combiner_ = BinocularCombiner<Point>(left_variance / (left_variance + computeErrorVariance(eyes_[1])));
}

std::optional<Calibration> Calibration::fromTargets(std::span<const TargetFrames> targets, const RigGeometry& rig) {
  requireOption(targets.size() <= kMaxCalibrationTargets, "calibration target count", targets.size(),
                "must be at most 200");
  std::vector<EyeCalibration> eyes;
  for (const EyeSlot slot : {EyeSlot::First, EyeSlot::Second}) {
    if (auto eye = EyeCalibration::fromTargets(targets, slot, rig)) eyes.push_back(std::move(*eye));
  }
  if (eyes.empty()) return std::nullopt;
  return Calibration(std::move(eyes));
}

TrackerSample Calibration::computeSample(double time_ms, const FrameFeatures& frame) {
  const auto compute_eye_sample = [&](EyeCalibration& eye) {
    return EyeSample{eye.computeGaze(frame), getPupilSize(frame, eye.getSlot())};
  };
  TrackerSample sample{time_ms};
  if (!isBinocular()) {
    sample[Eye::Mean] = compute_eye_sample(eyes_[0]);
    return sample;
  }
  const EyeSample& left = sample[Eye::Left] = compute_eye_sample(eyes_[0]);
  const EyeSample& right = sample[Eye::Right] = compute_eye_sample(eyes_[1]);
  sample[Eye::Mean] = {position_combiner_.combineEyes(left.position, right.position),
                       pupil_size_combiner_.combineEyes(left.pupil_size, right.pupil_size)};
  return sample;
}

void Calibration::markDiscontinuity() {
  for (EyeCalibration& eye : eyes_) eye.markDiscontinuity();
}

void Calibration::addDriftCheck(const TargetFrames& check) {
  for (EyeCalibration& eye : eyes_) eye.addDriftCheck(check);
}

std::optional<HeadPosition> Calibration::computeHeadPosition() const {
  return eyes_.front().computeHeadPosition().or_else([&] { return eyes_.back().computeHeadPosition(); });
}

std::string Calibration::formatSummary() const {
  if (!isBinocular()) return eyes_[0].formatSummary();
  return std::format("left eye: {}; right eye: {}", eyes_[0].formatSummary(), eyes_[1].formatSummary());
}

TrackerSample makeTrackerSample(double time_ms, const FrameFeatures& frame, std::optional<Calibration>& calibration) {
  if (calibration) return calibration->computeSample(time_ms, frame);
  TrackerSample sample{time_ms};
  sample[Eye::Mean].pupil_size =
      getPupilSize(frame, EyeSlot::First).or_else([&] { return getPupilSize(frame, EyeSlot::Second); });
  return sample;
}

}  // namespace gazewright::tracker
