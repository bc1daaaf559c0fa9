#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/point.h"

namespace gazewright::analysis {

// Greedy maximum coverage of pooled fixation points, optimised for repeated queries that each exclude one subject.
class LeaveOneOutCover {
 public:
  // A selected point covers `points[i]` if their distance is at most `radii[i]`.
  LeaveOneOutCover(std::span<const Point> points, std::span<const double> radii, std::size_t count);

  // Returns the indices of `count` points, or of all if there are fewer. Each covers the most uncovered points;
  // the lowest index wins a tie. `excluded_indices` are neither selected nor counted.
  [[nodiscard]] std::vector<std::size_t> selectExcluding(std::span<const std::size_t> excluded_indices);

 private:
  // For each point, the number of uncovered points that it covers.
  struct GainTable {
    std::vector<std::uint8_t> is_uncovered;
    std::vector<int> gains;
  };

  [[nodiscard]] bool coversPoint(std::size_t centre_index, std::size_t point_index) const {
    return squaredNorm(points_[centre_index] - points_[point_index]) <= square(radii_[point_index]);
  }
  void addToNeighbours(std::size_t point_index, int delta, std::vector<int>& gains) const;
  const GainTable& updateGainTable(std::size_t iteration, const std::vector<std::uint8_t>& is_uncovered);

  std::vector<Point> points_;
  std::vector<double> radii_;
  std::vector<std::vector<std::uint32_t>> neighbours_;  // For each point, those that cover it.
  // One per greedy iteration. Excluding a different subject barely changes the selection, so these are updated
  // incrementally.
  std::vector<GainTable> gain_tables_;
};

}  // namespace gazewright::analysis
