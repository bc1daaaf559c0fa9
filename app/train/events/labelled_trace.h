#pragma once

#include <vector>

#include "core/gaze/gaze_sample.h"

namespace gazewright::train::events {

// Gaze in degrees, with the probability that each sample belongs to a fixation.
struct LabelledTrace {
  std::vector<GazeSample> samples;
  std::vector<double> fixation_probabilities;
};

}  // namespace gazewright::train::events
