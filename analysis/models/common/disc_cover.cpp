#include "analysis/models/common/disc_cover.h"

#include <opencv2/imgproc.hpp>

#include <ranges>
#include "analysis/metrics/sp.h"

namespace gazewright::analysis {

DiscCover::DiscCover(SaliencyMap mass, double radius_px)
    : mass_(std::move(mass)),
      radius_px_(radius_px),
      min_gain_(1e-9 * cv::sum(mass_.cells)[0]),
      gain_(mass_.cells.size(), 0.0),
      cover_counts_(mass_.cells.size(), 0) {
  mass_.forEachCellWithin({0, 0}, radius_px, [&](cv::Point cell) {
    half_widths_.resize(cell.y + 1);
    half_widths_.back() = cell.x;
  });
  for (cv::Point cell; cell.y < gain_.rows; ++cell.y) {
    for (cell.x = 0; cell.x < gain_.cols; ++cell.x) addGain(cell, mass_.cells(cell));
  }
}

cv::Mat1f DiscCover::getGainMap() const { return gain_; }

std::vector<Point> DiscCover::selectGreedily(std::size_t count) {
  while (centres_.size() < count) {
    const cv::Point centre = findBestCell();
    if (gain_(centre) <= min_gain_) break;
    updateCoverage(centres_.emplace_back(centre), 1);
  }
  return {std::from_range, centres_ | std::views::transform([&](cv::Point cell) { return mass_.getCellCentre(cell); })};
}

void DiscCover::refineByLocalSearch() {
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (cv::Point& centre : centres_) {
      updateCoverage(centre, -1);
      if (const cv::Point best_cell = findBestCell(); gain_(best_cell) > gain_(centre) + min_gain_) {
        centre = best_cell;
        has_moved = true;
      }
      updateCoverage(centre, 1);
    }
  }
  for (const cv::Point centre : centres_) updateCoverage(centre, -1);
  for (auto next = centres_.begin(); next != centres_.end(); ++next) {
    std::iter_swap(next,
                   std::ranges::max_element(next, centres_.end(), {}, [&](cv::Point cell) { return gain_(cell); }));
    updateCoverage(*next, 1);
  }
}

void DiscCover::updateCoverage(cv::Point centre, int delta) {
  mass_.forEachCellWithin(centre, radius_px_, [&](cv::Point cell) {
    const bool was_uncovered = cover_counts_(cell) == 0;
    cover_counts_(cell) += delta;
    if (was_uncovered || cover_counts_(cell) == 0) addGain(cell, -delta * static_cast<double>(mass_.cells(cell)));
  });
}

void DiscCover::addGain(cv::Point cell, double mass) {
  if (mass == 0) return;
  const int radius_cells = static_cast<int>(half_widths_.size()) - 1;
  for (int y = std::max(0, cell.y - radius_cells); y <= std::min(gain_.rows - 1, cell.y + radius_cells); ++y) {
    const int half_width = half_widths_[std::abs(y - cell.y)];
    const int end = std::min(gain_.cols, cell.x + half_width + 1);
    double* row = gain_[y];
    for (int x = std::max(0, cell.x - half_width); x < end; ++x) row[x] += mass;
  }
}

cv::Point DiscCover::findBestCell() const {
  cv::Point cell;
  cv::minMaxLoc(gain_, nullptr, nullptr, nullptr, &cell);
  return cell;
}

std::vector<Point> computeBestCover(const SaliencyMap& density, double px_per_degree, std::size_t count) {
  constexpr double kCellsPerDegree = 4;
  DiscCover cover(density.resampleToGrid(computeGridSize(density.image_px, px_per_degree, kCellsPerDegree)),
                  kSpRadiusDeg * px_per_degree);
  cover.selectGreedily(kSpPointCount);
  cover.refineByLocalSearch();
  std::vector<Point> points = cover.selectGreedily(count);
  if (points.empty()) points.push_back(density.image_px.getCentre());
  return repeatToLength(std::move(points), count);
}

}  // namespace gazewright::analysis
