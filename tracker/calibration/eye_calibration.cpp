#include "tracker/calibration/eye_calibration.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"
#include "core/geometry/point_statistics.h"
#include "tracker/calibration/glint_pattern_learning.h"
#include "tracker/pupil/pupil_finder.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kHeadMovementBinCount = 12;
constexpr double kMinCornealMotionRatio = 0.25;
constexpr double kMaxConfidenceDrop = 0.14;  // From the median during calibration.
// Fractions of the targets' spread.
constexpr double kMaxAcceptableError = 0.35;
constexpr double kMaxUnverifiedGazeStep = 0.06;

GlintTracker::Result measureEye(std::optional<GlintTracker>& glint_tracker, const EyeFeatures& eye) {
  if (glint_tracker) return glint_tracker->trackGlints(eye);
  return {{.pupil_offset = eye.pupil->centre, .pupil_diameter = eye.pupil->major}, true};
}

// Returns one observation for a fixation, and up to kHeadMovementBinCount for a head movement. Skips the first frames,
// which contain the saccade, and any bin in which fewer than 1/6 of the frames are valid.
std::vector<TargetObservation> observeTarget(const TargetFrames& target, EyeSlot slot,
                                             std::optional<GlintTracker>& glint_tracker) {
  const bool is_head_movement = target.kind == TargetKind::HeadMovement;
  const std::size_t skipped_count = target.frames.size() / (is_head_movement ? 8 : 4);
  const std::size_t used_count = target.frames.size() - skipped_count;
  std::vector<std::vector<EyeMeasurement>> bins(is_head_movement ? kHeadMovementBinCount : 1);
  if (glint_tracker) glint_tracker->markDiscontinuity();
  for (std::size_t i = 0; i < target.frames.size(); ++i) {
    const EyeFeatures* eye = findVisibleEye(target.frames[i], slot);
    if (!eye) continue;
    const auto [measurement, is_detected] = measureEye(glint_tracker, *eye);
    if (is_detected && i >= skipped_count) bins[(i - skipped_count) * bins.size() / used_count].push_back(measurement);
  }
  std::vector<TargetObservation> observations;
  for (std::vector<EyeMeasurement>& bin : bins) {
    if (!bin.empty() && bin.size() >= used_count / bins.size() / 6)
      observations.push_back({summariseMeasurements(std::move(bin)), target.target_px, target.kind});
  }
  return observations;
}

// Reflections on the cornea follow a saccade by kGlintMotionRatio, and those on spectacles do not move.
bool followsEyeRotation(std::span<const TargetObservation> observations) {
  std::vector<double> ratios;
  for (const auto& [from, to] : observations | std::views::pairwise) {
    const Point pupil_step = to.summary.mean.getPupilCentre() - from.summary.mean.getPupilCentre();
    if (to.kind != TargetKind::Fixation || squaredNorm(pupil_step) == 0) continue;
    ratios.push_back(dot(to.summary.mean.glint_centre - from.summary.mean.glint_centre, pupil_step) /
                     squaredNorm(pupil_step));
  }
  return !ratios.empty() && computeMedian(std::move(ratios)) > kMinCornealMotionRatio;
}

std::vector<const EyeFeatures*> listFixationEyes(std::span<const TargetFrames> targets, EyeSlot slot) {
  std::vector<const EyeFeatures*> eyes;
  for (const TargetFrames& target : targets) {
    if (target.kind != TargetKind::Fixation) continue;
    for (const FrameFeatures& frame : target.frames) {
      if (const EyeFeatures* eye = findVisibleEye(frame, slot)) eyes.push_back(eye);
    }
  }
  return eyes;
}

Ellipse computeMedianPupil(std::span<const EyeFeatures* const> eyes) {
  const auto pupils = eyes | std::views::transform([](const EyeFeatures* eye) { return *eye->pupil; });
  const auto get_centre = [](const Ellipse& pupil) { return pupil.centre; };
  const auto get_diameter = [](const Ellipse& pupil) { return pupil.major; };
  const double diameter = computeMedian({std::from_range, pupils | std::views::transform(get_diameter)});
  return {computeMedianPoint(std::vector<Point>(std::from_range, pupils | std::views::transform(get_centre))), diameter,
          diameter};
}

}  // namespace

EyeCalibration::EyeCalibration(EyeSlot slot, std::optional<GlintTracker> glint_tracker, GazeMapping mapping)
    : slot_(slot),
      glint_tracker_(std::move(glint_tracker)),
      mapping_(std::move(mapping)),
      filter_(mapping_.getModel().getOffsetSpreadPx()) {}

std::optional<EyeCalibration> EyeCalibration::fitWithGlints(std::span<const TargetFrames> targets, EyeSlot slot,
                                                            const RigGeometry& rig,
                                                            std::optional<GlintTracker> glint_tracker) {
  std::vector<TargetObservation> observations;
  std::vector<std::optional<std::size_t>> observation_indices(targets.size());  // Of each target's first observation.
  for (std::size_t i = 0; i < targets.size(); ++i) {
    // Without glints, a head movement cannot be told from an eye movement.
    if (!glint_tracker && targets[i].kind == TargetKind::HeadMovement) continue;
    const std::vector<TargetObservation> target_observations = observeTarget(targets[i], slot, glint_tracker);
    if (!target_observations.empty()) observation_indices[i] = observations.size();
    observations.append_range(target_observations);
  }
  if (glint_tracker && !followsEyeRotation(observations)) return std::nullopt;
  const bool has_head_movement =
      std::ranges::contains(observations, TargetKind::HeadMovement, &TargetObservation::kind);
  std::optional<GazeMapping> mapping =
      GazeMapping::fromObservations(std::move(observations), glint_tracker ? glint_tracker->getGlintCount() : 0, rig);
  if (!mapping) return std::nullopt;

  EyeCalibration calibration(slot, std::move(glint_tracker), std::move(*mapping));
  calibration.has_head_movement_ = has_head_movement;
  calibration.markDiscontinuity();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const bool is_used = observation_indices[i] && !calibration.mapping_.isOutlier(*observation_indices[i]);
    if (targets[i].kind == TargetKind::Fixation && !is_used) calibration.rejected_indices_.push_back(i);
  }
  return calibration;
}

// The best-supported pattern that predicts gaze acceptably is used, however well the others fit, so the choice does not
// depend on noise. Only if there is none do the patterns and the pupil alone compete.
std::optional<EyeCalibration> EyeCalibration::fromTargets(std::span<const TargetFrames> targets, EyeSlot slot,
                                                          const RigGeometry& rig) {
  const std::vector<const EyeFeatures*> eyes = listFixationEyes(targets, slot);
  const auto fixation_count =
      static_cast<double>(std::ranges::count(targets, TargetKind::Fixation, &TargetFrames::kind));
  const auto compute_cost = [&](const EyeCalibration& calibration) {
    const double rejected_fraction = static_cast<double>(calibration.rejected_indices_.size()) / fixation_count;
    return calibration.mapping_.getErrorPx() / calibration.mapping_.getModel().getTargetSpreadPx() +
           square(rejected_fraction) * 2;
  };
  std::optional<EyeCalibration> best;
  const auto update_best = [&](std::optional<EyeCalibration> candidate, double margin) {
    if (candidate && (!best || compute_cost(*candidate) * margin < compute_cost(*best))) best = std::move(candidate);
  };
  const auto is_acceptable = [&] { return best && compute_cost(*best) <= kMaxAcceptableError; };
  for (GlintPattern& pattern : learnGlintPatterns(eyes)) {
    update_best(fitWithGlints(targets, slot, rig, GlintTracker(std::move(pattern))), 1.5);
    if (is_acceptable()) break;
  }
  // The head moves more after calibration than during it, so a pupil-only fit must have a much lower cost.
  if (!is_acceptable()) update_best(fitWithGlints(targets, slot, rig, std::nullopt), 3);
  if (!best) return std::nullopt;
  best->calibrated_pupil_ = computeMedianPupil(eyes);
  best->min_confidence_ =
      computeMedian({std::from_range, eyes | std::views::transform(&EyeFeatures::confidence)}) - kMaxConfidenceDrop;
  return best;
}

// BinocularDetector identifies the eyes of a pair. A single eye is identified by its position.
bool EyeCalibration::isCalibratedEye(const FrameFeatures& frame, const Ellipse& pupil) const {
  return frame.second || isSameEye(pupil.centre, calibrated_pupil_) ||
         (last_pupil_ && isSameEye(pupil.centre, *last_pupil_));
}

std::optional<Point> EyeCalibration::computeGaze(const FrameFeatures& frame) {
  current_measurement_.reset();
  const EyeFeatures* eye = findVisibleEye(frame, slot_);
  if (!eye || eye->confidence < min_confidence_ || !isCalibratedEye(frame, *eye->pupil)) {
    if (glint_tracker_) glint_tracker_->skipFrame();
    filter_.skipFrame();
    return std::nullopt;
  }
  last_pupil_ = eye->pupil;
  const auto [raw_measurement, is_detected] = measureEye(glint_tracker_, *eye);
  const std::optional<EyeMeasurement> measurement =
      glint_tracker_ && is_detected ? filter_.filterMeasurement(raw_measurement) : raw_measurement;
  const std::optional<Point> gaze_px = measurement ? mapping_.computeGaze(*measurement) : std::nullopt;
  if (!gaze_px) return std::nullopt;
  if (is_detected) last_verified_gaze_px_ = gaze_px;
  // Without glints, a pupil movement is taken as a rotation. If the head moved instead, all of this change is error.
  if (!last_verified_gaze_px_ ||
      distance(*gaze_px, *last_verified_gaze_px_) > kMaxUnverifiedGazeStep * mapping_.getModel().getTargetSpreadPx()) {
    return std::nullopt;
  }
  current_measurement_ = measurement;
  return gaze_px;
}

void EyeCalibration::markDiscontinuity() {
  if (glint_tracker_) glint_tracker_->markDiscontinuity();
  filter_.reset();
}

void EyeCalibration::addDriftCheck(const TargetFrames& check) {
  std::optional<GlintTracker> glint_tracker = glint_tracker_;  // A copy, because `check` is out of sequence.
  for (TargetObservation& observation : observeTarget(check, slot_, glint_tracker)) {
    observation.kind = TargetKind::DriftCheck;
    mapping_.addDriftCheck(observation);
  }
}

std::optional<HeadPosition> EyeCalibration::computeHeadPosition() const {
  return current_measurement_ ? mapping_.computeHeadPosition(*current_measurement_) : std::nullopt;
}

std::string EyeCalibration::formatSummary() const {
  std::vector<std::size_t> target_numbers = rejected_indices_;
  for (std::size_t& number : target_numbers) ++number;
  return std::format(
      "{}, regularised mapping{}, cross-validated error {:.1f} px, targets rejected: {}",
      glint_tracker_ ? "pupil minus " + formatCount(glint_tracker_->getGlintCount(), "glint") : "pupil alone",
      has_head_movement_ ? " with learned head compensation" : "", mapping_.getErrorPx(),
      target_numbers.empty() ? "none" : joinText(target_numbers, " "));
}

}  // namespace gazewright::tracker
