#include "tracker/calibration/binocular_detector.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "tracker/calibration/calibration.h"

namespace gazewright::tracker {
namespace {

constexpr int kFramesBetweenPairSearches = 30;
constexpr int kPairConfirmationFrames = 3;
constexpr int kMaxLostPairFrames = 240;
constexpr double kMinPairConfidence = 0.9;
// Eyes are 50 to 75 mm apart, and pupils are 2 to 8 mm wide.
constexpr double kMinBaselineDiameters = 6;
constexpr double kMaxBaselineDiameters = 40;
constexpr double kMaxDiameterRatio = 1.4;
// As a fraction of the baseline. Below 0.5, so that no position fits both eyes.
constexpr double kMaxPairDeviation = 0.4;

bool canContainSecondEye(const GreyImage& frame, const Ellipse& pupil) {
  const Point farthest_corner{std::max(pupil.centre.x, frame.cols - pupil.centre.x),
                              std::max(pupil.centre.y, frame.rows - pupil.centre.y)};
  return norm(farthest_corner) > (kMinBaselineDiameters + 1) * pupil.major;
}

// A nostril can resemble a pupil, but has no glints. `first` must have a pupil.
bool isPlausiblePair(const EyeFeatures& first, const EyeFeatures& second) {
  if (!second.pupil || std::min(first.confidence, second.confidence) < kMinPairConfidence) return false;
  const double baseline_diameters = distance(first.pupil->centre, second.pupil->centre) / first.pupil->major;
  return baseline_diameters >= kMinBaselineDiameters && baseline_diameters <= kMaxBaselineDiameters &&
         std::abs(std::log(first.pupil->major / second.pupil->major)) <= std::log(kMaxDiameterRatio) &&
         first.glints.empty() == second.glints.empty();
}

}  // namespace

void BinocularDetector::lockEyes(const Calibration& calibration) {
  is_locked_ = true;
  if (!pair_) detectors_[0].lockEye(calibration.getEyes().front().getCalibratedPupil());
}

FrameFeatures BinocularDetector::detectFeatures(const GreyImage& frame) {
  return pair_ ? trackPair(frame) : trackSingleEye(frame);
}

void BinocularDetector::resetDetectors() {
  for (EyeDetector& detector : detectors_) {
    detector.reset();
    detector.excludeEye(std::nullopt);
  }
}

FrameFeatures BinocularDetector::trackSingleEye(const GreyImage& frame) {
  EyeFeatures first = detectors_[0].detectFeatures(frame);
  if (is_locked_ || !first.pupil || !canContainSecondEye(frame, *first.pupil) || frames_until_search_-- > 0)
    return {std::move(first)};
  if (confirmation_count_ == 0) detectors_[1].reset();
  detectors_[1].excludeEye(first.pupil);
  EyeFeatures second = detectors_[1].detectFeatures(frame);
  confirmation_count_ = isPlausiblePair(first, second) ? confirmation_count_ + 1 : 0;
  frames_until_search_ = confirmation_count_ > 0 ? 0 : kFramesBetweenPairSearches;
  if (confirmation_count_ < kPairConfirmationFrames) return {std::move(first)};

  // A pair that is found again keeps the order of its previous baseline.
  if (dot(second.pupil->centre - first.pupil->centre, baseline_px_) < 0) {
    std::swap(first, second);
    resetDetectors();
  }
  pair_ = {*first.pupil, *second.pupil};
  baseline_px_ = second.pupil->centre - first.pupil->centre;
  confirmation_count_ = lost_frame_count_ = 0;
  return {std::move(first), std::move(second)};
}

bool BinocularDetector::orderPair(EyePair& eyes) {
  if (!eyes[0].pupil || !eyes[1].pupil) return false;
  const Point baseline_px = eyes[1].pupil->centre - eyes[0].pupil->centre;
  const double sign = dot(baseline_px, baseline_px_) < 0 ? -1 : 1;
  if (distance(baseline_px * sign, baseline_px_) > kMaxPairDeviation * norm(baseline_px_)) return false;
  if (sign < 0) {
    std::swap(eyes[0], eyes[1]);
    resetDetectors();
  }
  baseline_px_ = baseline_px * sign;
  return true;
}

// Without its partner, a pupil is identified by its position alone.
void BinocularDetector::removeUnidentifiedEyes(EyePair& eyes) const {
  for (std::size_t i = 0; i < eyes.size(); ++i) {
    if (eyes[i].pupil && distance(eyes[i].pupil->centre, (*pair_)[i].centre) > kMaxPairDeviation * norm(baseline_px_))
      eyes[i] = {};
  }
}

FrameFeatures BinocularDetector::trackPair(const GreyImage& frame) {
  std::array<Ellipse, 2>& pupils = *pair_;
  EyePair eyes;
  for (std::size_t i = 0; i < eyes.size(); ++i) {
    detectors_[i].lockEye(pupils[i]);
    detectors_[i].excludeEye(pupils[1 - i]);
    eyes[i] = detectors_[i].detectFeatures(frame);
  }
  if (!orderPair(eyes)) removeUnidentifiedEyes(eyes);
  for (std::size_t i = 0; i < eyes.size(); ++i) {
    if (!eyes[i].pupil) continue;
    pupils[i] = *eyes[i].pupil;
    if (!eyes[1 - i].pupil) pupils[1 - i].centre = pupils[i].centre + baseline_px_ * (i == 0 ? 1 : -1);
  }
  lost_frame_count_ = eyes[0].pupil || eyes[1].pupil ? 0 : std::min(lost_frame_count_ + 1, kMaxLostPairFrames);
  // Before calibration, the camera may have been aimed at a single eye.
  if (!is_locked_ && lost_frame_count_ == kMaxLostPairFrames) {
    pair_.reset();
    resetDetectors();
  }
  return {std::move(eyes[0]), std::move(eyes[1])};
}

}  // namespace gazewright::tracker
