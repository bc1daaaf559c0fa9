#include "analysis/metrics/frechet.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace gazewright::analysis {

std::optional<double> computeFrechetDistancePx(std::span<const Fixation> a, std::span<const Fixation> b) {
  if (a.empty() || b.empty()) return std::nullopt;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> squared_distances(b.size(), kInfinity);
  for (std::size_t i = 0; i < a.size(); ++i) {
    double diagonal = i == 0 ? 0 : kInfinity;
    double left = kInfinity;
    for (std::size_t j = 0; j < b.size(); ++j) {
      left =
          std::max(std::min({diagonal, squared_distances[j], left}), squaredNorm(a[i].position_px - b[j].position_px));
      diagonal = squared_distances[j];
      squared_distances[j] = left;
    }
  }
  return std::sqrt(squared_distances.back());
}

}  // namespace gazewright::analysis
