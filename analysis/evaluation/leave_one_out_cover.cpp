#include "analysis/evaluation/leave_one_out_cover.h"

#include <algorithm>
#include <numeric>

namespace gazewright::analysis {

LeaveOneOutCover::LeaveOneOutCover(std::span<const Point> points, std::span<const double> radii, std::size_t count)
    : points_(std::from_range, points), radii_(std::from_range, radii), neighbours_(points.size()) {
  GainTable initial_table{std::vector<std::uint8_t>(points.size(), 1), std::vector<int>(points.size())};
  std::vector<std::uint32_t> neighbour_indices(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    int neighbour_count = 0;
    for (std::uint32_t j = 0; j < points.size(); ++j) {
      neighbour_indices[neighbour_count] = j;
      neighbour_count += coversPoint(j, i) ? 1 : 0;
    }
    neighbours_[i].assign(neighbour_indices.begin(), neighbour_indices.begin() + neighbour_count);
    addToNeighbours(i, 1, initial_table.gains);
  }
  gain_tables_.assign(count, initial_table);
}

std::vector<std::size_t> LeaveOneOutCover::selectExcluding(std::span<const std::size_t> excluded_indices) {
  const int exclusion_penalty = -static_cast<int>(neighbours_.size()) - 1;  // Makes any gain negative.
  std::vector<int> correction(neighbours_.size());
  for (const std::size_t point_index : excluded_indices) {
    addToNeighbours(point_index, -1, correction);
    correction[point_index] += exclusion_penalty;
  }
  std::vector<std::uint8_t> is_uncovered(neighbours_.size(), 1);
  std::vector<int> gains(neighbours_.size());
  std::vector<std::size_t> selected_indices;
  while (selected_indices.size() < std::min(gain_tables_.size(), neighbours_.size() - excluded_indices.size())) {
    std::ranges::transform(updateGainTable(selected_indices.size(), is_uncovered).gains, correction, gains.begin(),
                           std::plus());
    const std::size_t best_index =
        selected_indices.emplace_back(std::ranges::find(gains, std::ranges::max(gains)) - gains.begin());
    correction[best_index] += exclusion_penalty;
    for (const std::size_t point_index : excluded_indices) {
      if (is_uncovered[point_index] != 0 && coversPoint(best_index, point_index))
        addToNeighbours(point_index, 1, correction);
    }
    for (std::size_t point_index = 0; point_index < points_.size(); ++point_index)
      is_uncovered[point_index] &= coversPoint(best_index, point_index) ? 0 : 1;
  }
  return selected_indices;
}

void LeaveOneOutCover::addToNeighbours(std::size_t point_index, int delta, std::vector<int>& gains) const {
  for (const std::uint32_t neighbour : neighbours_[point_index]) gains[neighbour] += delta;
}

const LeaveOneOutCover::GainTable& LeaveOneOutCover::updateGainTable(std::size_t iteration,
                                                                     const std::vector<std::uint8_t>& is_uncovered) {
  const auto count_differences = [&](const GainTable& other_table) {
    return std::transform_reduce(is_uncovered.begin(), is_uncovered.end(), other_table.is_uncovered.begin(), 0,
                                 std::plus(), std::bit_xor());
  };
  GainTable& gain_table = gain_tables_[iteration];
  if (iteration > 0 && count_differences(gain_tables_[iteration - 1]) < count_differences(gain_table))
    gain_table = gain_tables_[iteration - 1];
  for (std::size_t point_index = 0; point_index < is_uncovered.size(); ++point_index) {
    if (is_uncovered[point_index] != gain_table.is_uncovered[point_index])
      addToNeighbours(point_index, is_uncovered[point_index] - gain_table.is_uncovered[point_index], gain_table.gains);
  }
  gain_table.is_uncovered = is_uncovered;
  return gain_table;
}

}  // namespace gazewright::analysis
