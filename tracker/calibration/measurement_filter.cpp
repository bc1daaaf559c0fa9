#include "tracker/calibration/measurement_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gazewright::tracker {
namespace {

// Fractions of the calibration's spread, which is 7 to 15 degrees on most screens.
constexpr double kMaxUnexplainedStep = 0.17;
constexpr double kMaxUnexplainedStepAfterGap = 0.08;  // The eyelid may still cover part of the pupil.
constexpr double kMinSaccadeStep = 0.13;
constexpr double kMinDiscontinuityStep = 0.7;
constexpr double kProcessNoiseSd = 0.02;  // A recording with less noise than this is hardly filtered.
constexpr double kMaxStateSdAfterLoss = 0.1;

constexpr int kMaxRejectedFrames = 3;
// A jump that also changes the diameter by this fraction is the outline of something else, and is rejected for longer.
constexpr double kMaxDiameterChange = 0.1;
constexpr int kMaxRejectedFramesWithDiameterChange = 8;
constexpr double kNoiseAdaptationRate = 0.15;
constexpr double kRotationSdPerGlintStep = 0.6;
constexpr double kMaxOffsetStepPerGlintStep = 2;  // 0.9 for an average eye, but up to 1.6 in recorded eyes.
// A saccade may continue in the next frame, so its step adds to the uncertainty of the state.
constexpr double kStateSdPerSaccadeStep = 0.3;
constexpr double kOutlierStateSd = 2;
// The visible part of a partly hidden outline is known, so an error in the diameter moves the centre by half of it.
constexpr double kCentreSdPerDiameterStep = 0.5;
constexpr double kTargetSpacingNoiseSd = 0.004;
constexpr double kMinSpacingGain = 0.15;

// Returns the part of `offset_step` that no combination of rotation and head translation explains. A translation leaves
// the pupil offset unchanged, and a rotation changes it by about `glint_step`, depending on the eye.
double computeUnexplainedStep(Point offset_step, Point glint_step) {
  return std::max(
      0.0, computeDistanceToSegment(offset_step, glint_step * kMaxOffsetStepPerGlintStep) - 0.15 * norm(glint_step));
}

double computeSaccadeVariance(Point offset_step) { return square(kStateSdPerSaccadeStep) * squaredNorm(offset_step); }

}  // namespace

// The eye's distance changes slowly, so a noisy spacing is averaged over more frames.
void MeasurementFilter::updateSpacing(double log_spacing, double min_gain) {
  const double step = log_spacing - std::exchange(last_log_spacing_, log_spacing);
  spacing_noise_variance_ = std::lerp(spacing_noise_variance_, square(step) / 2, kNoiseAdaptationRate);
  const double gain = 2 * square(kTargetSpacingNoiseSd) / (square(kTargetSpacingNoiseSd) + spacing_noise_variance_);
  state_->log_spacing =
      std::lerp(state_->log_spacing, log_spacing, std::min(1.0, std::max({gain, min_gain, kMinSpacingGain})));
}

std::optional<EyeMeasurement> MeasurementFilter::filterMeasurement(const EyeMeasurement& measurement) {
  const bool follows_gap = std::exchange(has_gap_, false);
  const EyeMeasurement previous = state_.value_or(measurement);
  const Point offset_step = measurement.pupil_offset - previous.pupil_offset;
  const Point glint_step = measurement.glint_centre - previous.glint_centre;
  // After a large step of both the pupil and the glints, the previous frame is no evidence about this one.
  if (!state_ || std::min(norm(glint_step), norm(offset_step + glint_step)) > kMinDiscontinuityStep * spread_px_) {
    state_variance_ = noise_variance_ + computeSaccadeVariance(offset_step);
    last_log_spacing_ = measurement.log_spacing;
    rejected_count_ = 0;
    return state_ = measurement;
  }

  const double unexplained_px = computeUnexplainedStep(offset_step, glint_step);
  const double max_step_px = (follows_gap ? kMaxUnexplainedStepAfterGap : kMaxUnexplainedStep) * spread_px_;
  // The step is measured from the state, so an uncertain state is weaker evidence against `measurement`.
  const bool is_outlier = square(unexplained_px) > square(max_step_px) + square(kOutlierStateSd) * state_variance_;
  noise_variance_ = std::lerp(noise_variance_, square(std::min(unexplained_px, 2 * kMaxUnexplainedStep * spread_px_)),
                              kNoiseAdaptationRate);
  const double diameter_step_px = measurement.pupil_diameter - previous.pupil_diameter;
  const int max_rejected_count = std::abs(diameter_step_px) > kMaxDiameterChange * previous.pupil_diameter
                                     ? kMaxRejectedFramesWithDiameterChange
                                     : kMaxRejectedFrames;
  if (is_outlier && rejected_count_ < max_rejected_count) {
    ++rejected_count_;
    return std::nullopt;
  }

  const bool is_saccade = std::min(norm(offset_step), norm(glint_step)) > kMinSaccadeStep * spread_px_ &&
                          dot(offset_step, glint_step) > 0.7 * norm(offset_step) * norm(glint_step);
  const double measurement_variance = noise_variance_ + square(kCentreSdPerDiameterStep * diameter_step_px);
  const double predicted_variance = state_variance_ + square(kRotationSdPerGlintStep) * squaredNorm(glint_step) +
                                    square(kProcessNoiseSd * spread_px_);
  const double gain = is_saccade || is_outlier ? 1 : predicted_variance / (predicted_variance + measurement_variance);
  state_variance_ = gain * measurement_variance + (is_saccade ? computeSaccadeVariance(offset_step) : 0);
  state_->pupil_offset += offset_step * gain;
  state_->glint_centre = measurement.glint_centre;
  state_->pupil_diameter = std::midpoint(previous.pupil_diameter, measurement.pupil_diameter);
  // The cornea is not a sphere, so the spacing also changes in a saccade.
  updateSpacing(measurement.log_spacing, is_saccade ? 1 : 2 * norm(glint_step) / spread_px_);

  // After a loss the pupil is often still partly hidden, so output resumes only once the state is precise.
  const bool is_unconfirmed = (follows_gap || rejected_count_ > 0) && !is_saccade &&
                              state_variance_ > square(kMaxStateSdAfterLoss * spread_px_);
  if (is_unconfirmed && rejected_count_ < kMaxRejectedFrames) {
    ++rejected_count_;
    return std::nullopt;
  }
  rejected_count_ = 0;
  return state_;
}

}  // namespace gazewright::tracker
