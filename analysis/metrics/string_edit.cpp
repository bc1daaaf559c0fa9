#include "analysis/metrics/string_edit.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/aoi/visits.h"

namespace gazewright::analysis {

std::optional<double> computeStringEditSimilarity(std::span<const std::size_t> a, std::span<const std::size_t> b) {
  if (a.empty() || b.empty()) return std::nullopt;
  std::vector<std::size_t> edit_distances(b.size() + 1);
  std::iota(edit_distances.begin(), edit_distances.end(), 0);
  for (const std::size_t symbol : a) {
    std::size_t diagonal = edit_distances[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution_cost = diagonal + (symbol == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(edit_distances[j],
                               std::min({substitution_cost, edit_distances[j] + 1, edit_distances[j - 1] + 1}));
    }
  }
  return 1 - static_cast<double>(edit_distances.back()) / static_cast<double>(std::max(a.size(), b.size()));
}

std::vector<std::size_t> findGridVisits(std::span<const Fixation> path, Size image_px) {
  constexpr std::size_t kCellsPerSide = 5;
  const auto compute_cell_index = [](double position_px, int size_px) {
    return static_cast<std::size_t>((position_px + 0.5) * kCellsPerSide / size_px);
  };
  return getObjectIndices(mergeIntoVisits(path, image_px, [&](Point position_px) {
    return compute_cell_index(position_px.y, image_px.height) * kCellsPerSide +
           compute_cell_index(position_px.x, image_px.width);
  }));
}

}  // namespace gazewright::analysis
