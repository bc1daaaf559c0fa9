#pragma once

#include <optional>
#include <span>

#include "core/gaze/scanpath.h"

namespace gazewright::analysis {

// Returns the discrete Fréchet distance (Eiter and Mannila 1994): the minimum, over monotone couplings of `a` and `b`,
// of the largest distance between coupled fixations. Returns nullopt if either is empty.
[[nodiscard]] std::optional<double> computeFrechetDistancePx(std::span<const Fixation> a, std::span<const Fixation> b);

}  // namespace gazewright::analysis
