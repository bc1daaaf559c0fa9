#pragma once

#include "app/train/events/labelled_trace.h"
#include "core/base/random.h"

namespace gazewright::train::events {

// Returns the ground-truth gaze of a random subject at 1000 Hz. With probability 0.1 it simulates a mouse pointer.
[[nodiscard]] LabelledTrace simulateEye(double duration_ms, Random& random);

}  // namespace gazewright::train::events
