#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "analysis/metrics/grid_size.h"
#include "core/geometry/rescale.h"

namespace gazewright::analysis {

// Values on a grid of cells that covers an image.
struct SaliencyMap {
  cv::Mat1f cells;
  Size image_px;

  [[nodiscard]] Point getCellSizePx() const {
    return {1.0 * image_px.width / cells.cols, 1.0 * image_px.height / cells.rows};
  }
  [[nodiscard]] Point getCellCentre(cv::Point cell) const {
    return pixelFromCell({1.0 * cell.x, 1.0 * cell.y}, getCellSizePx());
  }
  // Returns the nearest cell if `position_px` is outside the image.
  [[nodiscard]] cv::Point findCell(Point position_px) const;
  // Calls visit(cell) for each cell whose centre is within `radius_px` of the centre of `cell`.
  void forEachCellWithin(cv::Point cell, double radius_px, auto&& visit) const;

  [[nodiscard]] SaliencyMap resampleToGrid(cv::Size grid) const;
  // Normalises to 0..65535 and resizes to `image_px`. A constant map gives all zeros.
  [[nodiscard]] QImage toImage() const;
};

// Returns one row: the sum of the rows of `stack`, each multiplied by its element of `weights`.
[[nodiscard]] cv::Mat1f computeWeightedRowSum(const cv::Mat1f& stack, std::span<const double> weights);

// Returns the cells that exceed `threshold` and are the maximum of their 3 x 3 neighbourhood, in row-major order.
[[nodiscard]] std::vector<cv::Point> findLocalMaxima(const cv::Mat1f& cells, double threshold);

// Privitera et al. 2.2: repeatedly selects the maximum cell and inhibits a disc of `radius_px` around it. The points
// repeat once the whole map is inhibited. Ties go to the cell nearest the centre.
[[nodiscard]] std::vector<Point> selectWinnerTakeAll(const SaliencyMap& map, double radius_px, std::size_t count);

// Truncates or cyclically repeats `points` to `count` elements.
[[nodiscard]] std::vector<Point> repeatToLength(std::vector<Point> points, std::size_t count);

void SaliencyMap::forEachCellWithin(cv::Point cell, double radius_px, auto&& visit) const {
  const Point size_px = getCellSizePx();
  const int radius_y = static_cast<int>(radius_px / size_px.y);
  for (int y = std::max(0, cell.y - radius_y); y <= std::min(cells.rows - 1, cell.y + radius_y); ++y) {
    const double half_chord_px = std::sqrt(std::max(0.0, square(radius_px) - square((y - cell.y) * size_px.y)));
    const int radius_x = static_cast<int>(half_chord_px / size_px.x);
    for (int x = std::max(0, cell.x - radius_x); x <= std::min(cells.cols - 1, cell.x + radius_x); ++x) {
      visit(cv::Point(x, y));
    }
  }
}

}  // namespace gazewright::analysis
