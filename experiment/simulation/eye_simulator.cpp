#include "experiment/simulation/eye_simulator.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/gaze/main_sequence.h"

namespace gazewright::experiment {
namespace {

constexpr double kHeadDriftMm = 1.5;
constexpr Point kHeadAmplitudeMm{10, 5};
constexpr double kHeadDepthAmplitudeMm = 20;
constexpr double kHeadTransitionMs = 800;
constexpr double kTremorDeg = 0.02;

double sampleSine(double time_ms, double period_ms, double phase) {
  return std::sin(toRadians(360 * time_ms / period_ms) + phase);
}

// Maps `fraction` from 0 to 1 onto 0 to 1, with zero velocity at both ends.
double computeMinimumJerk(double fraction) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  return fraction * fraction * fraction * (10 - 15 * fraction + 6 * fraction * fraction);
}

}  // namespace

EyeSimulator::EyeSimulator(const ScreenGeometry& screen, Random random)
    : screen_(screen),
      random_(random),
      phase_(random_.sampleUniform(0, 100)),
      pupil_mm_(random_.sampleUniform(3.2, 4.8)),
      from_px_(screen.size_px.getCentre()),
      to_px_(from_px_) {}

double EyeSimulator::startSaccade(Point screen_px, double time_ms) {
  if (saccade_.to_ms > 0) fixations_.push_back({{saccade_.to_ms, time_ms}, to_px_});
  from_px_ = to_px_;
  to_px_ = screen_px;
  saccade_ = {time_ms, computeSaccadeEndMs(time_ms, screen_.computeAngleDeg(from_px_, to_px_))};
  return saccade_.to_ms;
}

double EyeSimulator::computeOpenness(double time_ms) {
  if (!blink_ || time_ms > blink_->to_ms) {
    const double start_ms = time_ms + random_.sampleUniform(2500, 7500);
    blink_ = {start_ms, start_ms + random_.sampleUniform(160, 260)};
  }
  // The eyelid closes in the first quarter of the blink, stays closed for a quarter, and opens in the second half.
  const double fraction = (time_ms - blink_->from_ms) / blink_->getDurationMs();
  return 1 - computeMinimumJerk(4 * fraction) + computeMinimumJerk(2 * fraction - 1);
}

void EyeSimulator::setHeadMovement(bool is_requested, double time_ms) {
  const bool was_requested = head_movement_ && std::isinf(head_movement_->to_ms);
  if (is_requested && !was_requested) {
    head_movement_ = {time_ms, std::numeric_limits<double>::infinity()};
    head_release_ms_ = head_release_ms_.value_or(time_ms);
  } else if (!is_requested && was_requested) {
    head_movement_->to_ms = time_ms;
  }
}

tracker::EyePose EyeSimulator::computeHeadPose(double time_ms) const {
  const Point drift_mm =
      Point{sampleSine(time_ms, 97000, phase_), sampleSine(time_ms, 141000, 2 * phase_)} * kHeadDriftMm;
  if (!head_movement_) return {.head_mm = drift_mm};
  const auto compute_transition = [&](double start_ms) {
    return computeMinimumJerk((time_ms - start_ms) / kHeadTransitionMs);
  };
  const double request_weight = compute_transition(head_movement_->from_ms) - compute_transition(head_movement_->to_ms);
  // The requested movement has a smaller amplitude, so that the tracker must extrapolate from it.
  const auto compute_axis = [&](double wander_period_ms, double requested_period_ms, double phase) {
    return std::lerp(sampleSine(time_ms, wander_period_ms, phase),
                     0.7 * sampleSine(time_ms, requested_period_ms, phase), request_weight);
  };
  const Point free_mm{kHeadAmplitudeMm.x * compute_axis(23000, 2100, 4 * phase_),
                      kHeadAmplitudeMm.y * compute_axis(37000, 1500, 5 * phase_)};
  const double release_weight = compute_transition(*head_release_ms_);
  return {.head_mm = drift_mm + (free_mm - drift_mm) * release_weight,
          .head_depth_mm = kHeadDepthAmplitudeMm * compute_axis(29000, 3700, 6 * phase_) * release_weight};
}

tracker::EyePose EyeSimulator::computePose(double time_ms) {
  const double saccade_progress =
      time_ms < saccade_.to_ms ? computeMinimumJerk((time_ms - saccade_.from_ms) / saccade_.getDurationMs()) : 1;
  tracker::EyePose pose = computeHeadPose(time_ms);
  const Point aim_mm = screen_.mmFromPx(from_px_ + (to_px_ - from_px_) * saccade_progress) - pose.head_mm;
  const auto compute_rotation_deg = [&](double offset_mm) {
    return toDegrees(std::atan(offset_mm / (screen_.distance_mm + pose.head_depth_mm))) +
           random_.sampleNormal(0, kTremorDeg);
  };
  pose.gaze_deg = {compute_rotation_deg(aim_mm.x), compute_rotation_deg(aim_mm.y)};
  pose.openness = computeOpenness(time_ms);
  pose.pupil_mm = pupil_mm_ + 0.3 * sampleSine(time_ms, 7300, 3 * phase_);
  return pose;
}

}  // namespace gazewright::experiment
