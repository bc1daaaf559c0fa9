#include "tests/support/synthetic_gaze.h"

namespace gazewright {
namespace {

double evaluateMinimumJerk(double phase) { return phase * phase * phase * (10 - 15 * phase + 6 * phase * phase); }

}  // namespace

SyntheticGaze generateSyntheticGaze(const SyntheticGazeOptions& options, Random random) {
  SyntheticGaze gaze;
  double time_ms = 0;
  const auto append_sample = [&](std::optional<Point> sample_px) {
    const double noise_px = options.noise_deg * SyntheticGaze::kPxPerDegree;
    if (sample_px) *sample_px += Point{random.sampleNormal(0, noise_px), random.sampleNormal(0, noise_px)};
    gaze.samples.push_back({time_ms, random.sampleBernoulli(options.dropout_probability) ? std::nullopt : sample_px});
    const double tick =
        static_cast<double>(gaze.samples.size()) + random.sampleUniform(-options.jitter, options.jitter);
    time_ms = tick * 1000 / options.rate_hz;
  };

  SyntheticFixation fixation{0, random.sampleUniform(150, 600), {}};
  while (true) {
    gaze.fixations.push_back(fixation);
    while (time_ms < fixation.end_ms) append_sample(fixation.position_px);
    if (std::ssize(gaze.fixations) >= options.fixation_count) return gaze;

    const double amplitude_deg = random.sampleLogUniform(1, 25);
    Point step_px =
        makeUnitVector(toRadians(random.sampleUniform(0, 360))) * (amplitude_deg * SyntheticGaze::kPxPerDegree);
    if (dot(step_px, fixation.position_px) > 0) step_px = step_px * -1;
    const bool is_blink = random.sampleBernoulli(options.blink_probability);
    const double transition_ms = is_blink ? random.sampleUniform(100, 300) : 21 + 2.2 * amplitude_deg;
    const double onset_ms = fixation.end_ms + transition_ms;
    while (time_ms < onset_ms) {
      const Point sample_px =
          fixation.position_px + step_px * evaluateMinimumJerk((time_ms - fixation.end_ms) / transition_ms);
      append_sample(is_blink ? std::nullopt : std::optional(sample_px));
    }
    fixation = {onset_ms, onset_ms + random.sampleUniform(150, 600), fixation.position_px + step_px};
  }
}

}  // namespace gazewright
