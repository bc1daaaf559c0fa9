#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright {

// Options for gaze with ground-truth fixations. The generator shares no code with the simulation that trains the
// adaptive parser.
struct SyntheticGazeOptions {
  double rate_hz = 60;
  double noise_deg = 0.1;  // Standard deviation per axis.
  double blink_probability = 0.1;
  double dropout_probability = 0;  // Of losing a single sample.
  double jitter = 0;               // Timestamp jitter, in sampling intervals.
  int fixation_count = 100;
};

struct SyntheticFixation {
  double onset_ms = 0;
  double end_ms = 0;
  Point position_px;
};

struct SyntheticGaze {
  static constexpr double kPxPerDegree = 40;

  std::vector<GazeSample> samples;
  std::vector<SyntheticFixation> fixations;
};

// Generates fixations of 150 to 600 ms, separated by saccades of 1 to 25 degrees or blinks of 100 to 300 ms.
[[nodiscard]] SyntheticGaze generateSyntheticGaze(const SyntheticGazeOptions& options, Random random);

}  // namespace gazewright
