#include "app/train/events/simulated_tracker.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/gaze/events/event_parser.h"

namespace gazewright::train::events {
namespace {

constexpr std::array<double, 16> kRatesHz{30, 40, 50, 60, 60, 60, 60, 60, 90, 120, 150, 200, 250, 300, 500, 1000};

class NoiseGenerator {
 public:
  explicit NoiseGenerator(Random& random)
      : random_(random),
        sd_deg_(random.sampleBernoulli(0.25)  ? 0
                : random.sampleBernoulli(0.5) ? random.sampleLogUniform(0.01, 0.7)
                                              : random.sampleUniform(0.05, 0.45)),
        aspect_(random.sampleBernoulli(0.5) ? 1 : random.sampleLogUniform(0.6, 1.6)),
        autocorrelation_(random.sampleBernoulli(0.65) ? 0 : random.sampleUniform(0, 0.7)),
        log_gain_sd_(random.sampleBernoulli(0.6) ? 0 : random.sampleUniform(0, 0.6)),
        spike_probability_(random.sampleBernoulli(0.7) ? 0 : random.sampleLogUniform(0.002, 0.03)) {}

  Point sampleNoise(double step_ms) {
    if (random_.sampleBernoulli(step_ms / 500)) gain_ = std::exp(random_.sampleNormal(0, log_gain_sd_));
    const Point innovation{random_.sampleNormal(0, aspect_), random_.sampleNormal(0, 1 / aspect_)};
    state_ = state_ * autocorrelation_ + innovation * std::sqrt(1 - square(autocorrelation_));
    const Point noise_deg = state_ * (sd_deg_ * gain_);
    if (!random_.sampleBernoulli(spike_probability_)) return noise_deg;
    const double spike_deg = random_.sampleLogUniform(0.3, 20);
    return noise_deg + makeUnitVector(random_.sampleUniform(0, 2 * std::numbers::pi)) * spike_deg;
  }

 private:
  Random& random_;
  double sd_deg_;
  double aspect_;
  double autocorrelation_;  // Between consecutive samples.
  double log_gain_sd_;      // Variation of the noise level over time.
  double spike_probability_;
  double gain_ = 1;
  Point state_;
};

}  // namespace

LabelledTrace simulateTracker(const LabelledTrace& ground_truth, Random& random) {
  const double source_ms = ground_truth.samples[1].time_ms - ground_truth.samples[0].time_ms;
  const double interval_ms = std::max(source_ms, 1000 / kRatesHz[random.sampleIndex(kRatesHz.size())]);
  const double jitter = random.sampleBernoulli(0.7) ? 0 : random.sampleUniform(0, 0.4);
  const double dropouts_per_ms = random.sampleBernoulli(0.55) ? 0 : random.sampleLogUniform(0.3, 15) / 1000;
  const double max_dropout_ms = random.sampleLogUniform(10, 150);
  const double skip_probability = random.sampleBernoulli(0.85) ? 0 : random.sampleUniform(0, 0.2);
  const double quantisation_deg = random.sampleBernoulli(0.85) ? 0 : random.sampleUniform(0.01, 0.05);
  NoiseGenerator noise(random);

  LabelledTrace recorded;
  std::size_t last_index = 0;  // The last sample with a position.
  double lost_until_ms = -1;
  for (double tick = random.sampleUniform(0.5, 1.5);; ++tick) {
    const double time_ms = (tick + random.sampleUniform(-jitter, jitter)) * interval_ms;
    const auto index = static_cast<std::size_t>(std::lround(time_ms / source_ms));
    if (index >= ground_truth.samples.size()) return recorded;
    if (random.sampleBernoulli(skip_probability)) continue;
    if (random.sampleBernoulli(dropouts_per_ms * interval_ms))
      lost_until_ms = time_ms + random.sampleLogUniform(2, max_dropout_ms);
    GazeSample& sample = recorded.samples.emplace_back(GazeSample{time_ms});
    double& fixation_probability =
        recorded.fixation_probabilities.emplace_back(ground_truth.fixation_probabilities[index]);
    if (time_ms < lost_until_ms || !ground_truth.samples[index].position_px) continue;
    Point position_deg = *ground_truth.samples[index].position_px + noise.sampleNoise(interval_ms);
    if (quantisation_deg > 0)
      position_deg =
          Point{std::round(position_deg.x / quantisation_deg), std::round(position_deg.y / quantisation_deg)} *
          quantisation_deg;
    sample.position_px = position_deg;
    // A saccade entirely between two samples is assigned to the later one, unless the dropout already separates them.
    const std::span<const double> skipped_labels =
        std::span(ground_truth.fixation_probabilities).subspan(last_index, index - last_index);
    if (!skipped_labels.empty() && skipped_labels.front() > 0 &&
        static_cast<double>(skipped_labels.size()) * source_ms < interval_ms + kMaxDropoutMs) {
      fixation_probability = std::min(fixation_probability, std::ranges::min(skipped_labels));
    }
    last_index = index;
  }
}

}  // namespace gazewright::train::events
