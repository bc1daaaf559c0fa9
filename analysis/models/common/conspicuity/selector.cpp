#include "analysis/models/common/conspicuity/selector.h"

#include <opencv2/core.hpp>
#include <queue>

#include "analysis/metrics/sp.h"
#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis {
namespace {

// Returns the local maxima above the minimum of `map`, highest first.
std::vector<Point> findRankedMaxima(const SaliencyMap& map) {
  double min_value = 0;
  double max_value = 0;
  cv::minMaxLoc(map.cells, &min_value, &max_value);
  constexpr double kMinPeakFraction = 1e-3;  // Of the value range. Lower maxima are rounding noise in flat regions.
  std::vector<cv::Point> cells = findLocalMaxima(map.cells, min_value + kMinPeakFraction * (max_value - min_value));
  std::ranges::stable_sort(cells, std::greater(), [&](cv::Point cell) { return map.cells(cell); });
  return {std::from_range, cells | std::views::transform([&](cv::Point cell) { return map.getCellCentre(cell); })};
}

// Repeatedly merges the two closest maxima and removes the lower one. Returns them in reverse order of removal, so the
// first n are those left when n clusters remain.
std::vector<Point> clusterByEccentricity(const std::vector<Point>& maxima) {
  using MergeEvent = std::tuple<double, std::size_t, std::size_t>;  // Squared distance, lower maximum, higher maximum.
  std::vector<char> is_merged(maxima.size(), 0);
  std::priority_queue<MergeEvent, std::vector<MergeEvent>, std::greater<>> merge_queue;
  const auto enqueue_merge = [&](std::size_t lower) {
    MergeEvent nearest{INFINITY, lower, 0};
    for (std::size_t higher = 0; higher < lower; ++higher) {
      const double squared_distance = squaredNorm(maxima[lower] - maxima[higher]);
      if (squared_distance < std::get<0>(nearest) && !is_merged[higher]) nearest = {squared_distance, lower, higher};
    }
    merge_queue.push(nearest);
  };
  for (std::size_t index = 0; index < maxima.size(); ++index) enqueue_merge(index);
  std::vector<Point> points;
  while (!merge_queue.empty()) {
    const auto [squared_distance, lower, higher] = merge_queue.top();
    merge_queue.pop();
    if (is_merged[higher]) {
      enqueue_merge(lower);
    } else {
      is_merged[lower] = 1;
      points.push_back(maxima[lower]);
    }
  }
  std::ranges::reverse(points);
  return points;
}

}  // namespace

Selector parseSelector(std::span<const std::string> options) {
  return std::ranges::contains(options, kClusteringOption) ? Selector::Clustering : Selector::WinnerTakeAll;
}

std::vector<Point> selectPoints(const SaliencyMap& map, Selector selector, double px_per_degree, std::size_t count) {
  const double radius_px = kSpRadiusDeg * px_per_degree;
  if (selector == Selector::WinnerTakeAll) return selectWinnerTakeAll(map, radius_px, count);
  std::vector<Point> points = clusterByEccentricity(findRankedMaxima(map));
  // If there are fewer than `count` maxima, append the winner-take-all points.
  for (const Point point : selectWinnerTakeAll(map, radius_px, points.size() < count ? count : 0)) {
    if (!std::ranges::contains(points, point)) points.push_back(point);
  }
  return repeatToLength(std::move(points), count);
}

}  // namespace gazewright::analysis
