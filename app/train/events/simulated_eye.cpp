#include "app/train/events/simulated_eye.h"

#include <algorithm>

#include "core/gaze/main_sequence.h"

namespace gazewright::train::events {
namespace {

constexpr double kTwoPi = 2 * std::numbers::pi;

// Maps `phase` from 0 to 1 onto 0 to 1, with zero velocity at both ends.
double applyCosineEasing(double phase) { return (1 - std::cos(std::numbers::pi * phase)) / 2; }

class GazeGenerator {
 public:
  explicit GazeGenerator(Random& random)
      : random_(random),
        is_pointer_(random.sampleBernoulli(0.1)),
        has_instant_saccades_(random.sampleBernoulli(is_pointer_ ? 0.5 : 0.04)),
        median_fixation_ms_(random.sampleLogUniform(150, 500)),
        drift_deg_s_(is_pointer_ || random.sampleBernoulli(0.2) ? 0 : random.sampleLogUniform(0.2, 1.5)),
        overshoot_(is_pointer_ || has_instant_saccades_ || random.sampleBernoulli(0.5) ? 0
                                                                                       : random.sampleUniform(0.2, 1)),
        duration_scale_(is_pointer_ ? random.sampleUniform(1, 6) : random.sampleUniform(0.8, 1.3)),
        blink_probability_(is_pointer_ ? 0 : random.sampleUniform(0, 0.25)),
        eyelid_artefact_deg_(random.sampleBernoulli(0.5) ? 0 : random.sampleLogUniform(1, 10)) {}

  LabelledTrace generateTrace(double duration_ms) {
    while (static_cast<double>(trace_.samples.size()) < duration_ms) {
      appendFixation();
      if (random_.sampleBernoulli(blink_probability_)) {
        appendBlink();
      } else if (random_.sampleBernoulli(0.01)) {
        appendPursuit();
      } else {
        appendSaccade();
      }
    }
    return std::move(trace_);
  }

 private:
  void appendSample(std::optional<Point> position_deg, double fixation_probability) {
    trace_.samples.push_back({static_cast<double>(trace_.samples.size()), position_deg});
    trace_.fixation_probabilities.push_back(fixation_probability);
  }

  Point sampleDirection() { return makeUnitVector(random_.sampleUniform(0, kTwoPi)); }

  // Includes drift, and microsaccades that do not end the fixation.
  void appendFixation() {
    const double duration_ms = random_.sampleBernoulli(0.1)
                                   ? random_.sampleUniform(60, 130)
                                   : std::max(70.0, median_fixation_ms_ * std::exp(random_.sampleNormal(0, 0.5)));
    Point drift = sampleDirection();
    Point remaining_microsaccade_deg;
    for (int ms = 0; ms < duration_ms; ++ms) {
      if (random_.sampleBernoulli(0.01)) drift = sampleDirection();
      if (drift_deg_s_ > 0 && random_.sampleBernoulli(0.0007))
        remaining_microsaccade_deg = sampleDirection() * random_.sampleUniform(0.05, 0.3);
      position_deg_ += drift * (drift_deg_s_ / 1000) + remaining_microsaccade_deg * 0.15;
      remaining_microsaccade_deg = remaining_microsaccade_deg * 0.85;
      appendSample(position_deg_, 1);
    }
  }

  // The duration follows the main sequence. The post-saccadic oscillation is labelled as movement while it exceeds 0.1
  // degrees.
  void appendSaccade() {
    const double amplitude_deg = random_.sampleLogUniform(0.6, 28);
    const double duration_ms = has_instant_saccades_ ? 1
                                                     : duration_scale_ * computeSaccadeEndMs(0, amplitude_deg) *
                                                           random_.sampleUniform(0.85, 1.15);
    const Point heading = sampleDirection();
    const Point curvature_deg = rotatePoint(heading, {0, 1}) * (amplitude_deg * random_.sampleNormal(0, 0.04));
    for (int ms = 1; ms <= duration_ms; ++ms) {
      const double progress = applyCosineEasing(ms / duration_ms);
      appendSample(
          position_deg_ + heading * (amplitude_deg * progress) + curvature_deg * (4 * progress * (1 - progress)), 0);
    }
    position_deg_ += heading * amplitude_deg;
    const double period_ms = random_.sampleUniform(25, 50);
    const double decay = std::exp(-1 / random_.sampleUniform(8, 16));
    double oscillation_deg = overshoot_ * std::min(0.25 * amplitude_deg, 1.5) * random_.sampleUniform();
    for (int ms = 0; oscillation_deg > 0.02; ++ms) {
      appendSample(position_deg_ + heading * (oscillation_deg * std::sin(kTwoPi * ms / period_ms)),
                   oscillation_deg > 0.1 ? 0 : 1);
      oscillation_deg *= decay;
    }
  }

  void appendPursuit() {
    const Point step_deg = sampleDirection() * (random_.sampleUniform(8, 30) / 1000);
    const double duration_ms = random_.sampleUniform(150, 600);
    for (int ms = 0; ms < duration_ms; ++ms) appendSample(position_deg_ += step_deg, 0);
  }

  // The eyelid displaces the measured gaze while it closes and opens.
  void appendBlink() {
    const double closing_ms = eyelid_artefact_deg_ > 0 ? random_.sampleUniform(10, 50) : 0;
    const double opening_ms = closing_ms * random_.sampleUniform(1, 3);
    const double closed_ms = random_.sampleLogUniform(80, 800);
    for (int ms = 0; ms < closing_ms; ++ms)
      appendSample(position_deg_ + Point{0, eyelid_artefact_deg_ * square(ms / closing_ms)}, 0);
    for (int ms = 0; ms < closed_ms; ++ms) appendSample(std::nullopt, 0);
    if (random_.sampleBernoulli(0.6)) position_deg_ += sampleDirection() * random_.sampleLogUniform(0.5, 15);
    for (int ms = 0; ms < opening_ms; ++ms)
      appendSample(position_deg_ + Point{0, eyelid_artefact_deg_ * square(1 - ms / opening_ms)}, 0);
  }

  Random& random_;
  bool is_pointer_;
  bool has_instant_saccades_;  // No intermediate samples.
  double median_fixation_ms_;
  double drift_deg_s_;
  double overshoot_;
  double duration_scale_;
  double blink_probability_;
  double eyelid_artefact_deg_;
  Point position_deg_;
  LabelledTrace trace_;
};

}  // namespace

LabelledTrace simulateEye(double duration_ms, Random& random) {
  return GazeGenerator(random).generateTrace(duration_ms);
}

}  // namespace gazewright::train::events
