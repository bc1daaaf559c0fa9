#include "analysis/metrics/sp.h"

#include <algorithm>

namespace gazewright::analysis {

std::optional<double> computeSp(std::span<const Fixation> a, std::span<const Fixation> b, double px_per_degree) {
  if (a.empty() || b.empty()) return std::nullopt;
  const double radius_px = kSpRadiusDeg * px_per_degree;
  const auto matched_count = std::ranges::count_if(a, [&](const Fixation& fixation_a) {
    double min_squared_distance = HUGE_VAL;
    for (const Fixation& fixation_b : b)
      min_squared_distance =
          std::min(min_squared_distance, squaredNorm(fixation_a.position_px - fixation_b.position_px));
    return std::sqrt(min_squared_distance) <= radius_px;
  });
  return static_cast<double>(matched_count) / static_cast<double>(a.size());
}

}  // namespace gazewright::analysis
