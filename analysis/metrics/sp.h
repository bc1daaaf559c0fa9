#pragma once

#include <optional>
#include <span>

#include "core/gaze/scanpath.h"

namespace gazewright::analysis {

inline constexpr double kSpRadiusDeg = 2;
// Sp grows with the second path's length, so model comparisons fix that length.
inline constexpr int kSpPointCount = 7;

// Privitera et al. 2.3: returns the fraction of the fixations in `a` that are within 2 degrees, inclusive, of one in
// `b`. Asymmetric. Returns nullopt if either is empty.
[[nodiscard]] std::optional<double> computeSp(std::span<const Fixation> a, std::span<const Fixation> b,
                                              double px_per_degree);

}  // namespace gazewright::analysis
