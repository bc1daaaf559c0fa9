#pragma once

#include "app/train/events/labelled_trace.h"
#include "core/base/random.h"

namespace gazewright::train::events {

// Simulates a random tracker recording the evenly sampled `ground_truth`: 30 to 1000 Hz, with coloured noise, spikes,
// dropouts and clock jitter. Every saccade retains at least one sample, so that it still separates two fixations.
[[nodiscard]] LabelledTrace simulateTracker(const LabelledTrace& ground_truth, Random& random);

}  // namespace gazewright::train::events
