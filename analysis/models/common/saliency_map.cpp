#include "analysis/models/common/saliency_map.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <queue>
#include <tuple>

namespace gazewright::analysis {

cv::Point SaliencyMap::findCell(Point position_px) const {
  const Point size_px = getCellSizePx();
  return {static_cast<int>(std::clamp((position_px.x + 0.5) / size_px.x, 0.0, cells.cols - 1.0)),
          static_cast<int>(std::clamp((position_px.y + 0.5) / size_px.y, 0.0, cells.rows - 1.0))};
}

SaliencyMap SaliencyMap::resampleToGrid(cv::Size grid) const {
  SaliencyMap map{{}, image_px};
  cv::resize(cells, map.cells, grid, 0, 0, grid.width < cells.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return map;
}

QImage SaliencyMap::toImage() const {
  QImage image(image_px.width, image_px.height, QImage::Format_Grayscale16);
  cv::Mat pixels(image.height(), image.width(), CV_16U, image.bits(), image.bytesPerLine());
  cv::Mat scaled;
  cv::normalize(cells, scaled, 0, 65535, cv::NORM_MINMAX, CV_16U);
  cv::resize(scaled, pixels, pixels.size());
  return image;
}

cv::Mat1f computeWeightedRowSum(const cv::Mat1f& stack, std::span<const double> weights) {
  cv::Mat1f sum(1, stack.cols, 0.0F);
  for (int row = 0; row < stack.rows; ++row) {
    if (weights[row] != 0) cv::scaleAdd(stack.row(row), weights[row], sum, sum);
  }
  return sum;
}

std::vector<cv::Point> findLocalMaxima(const cv::Mat1f& cells, double threshold) {
  cv::Mat1f neighbourhood_max;
  cv::dilate(cells, neighbourhood_max, cv::Mat());
  std::vector<cv::Point> maxima;
  cv::findNonZero((cells >= neighbourhood_max) & (cells > threshold), maxima);
  return maxima;
}

std::vector<Point> selectWinnerTakeAll(const SaliencyMap& map, double radius_px, std::size_t count) {
  struct Candidate {
    float value;
    double eccentricity;
    cv::Point cell;

    bool operator<(const Candidate& other) const {
      return std::tie(value, other.eccentricity, other.cell.y) < std::tie(other.value, eccentricity, cell.y);
    }
  };
  // Holds each row's maximum. An inhibited entry is replaced lazily, when it reaches the top.
  std::priority_queue<Candidate> row_maxima;
  cv::Mat1b inhibited(map.cells.size(), 0);
  const auto push_row_maximum = [&](int y) {
    const float* values = map.cells[y];
    const uchar* inhibited_row = inhibited[y];
    const auto compute_centre_offset = [&](int x) { return std::abs(2 * x + 1 - map.cells.cols); };
    int best = -1;
    float max_value = -INFINITY;
    for (int x = 0; x < map.cells.cols; ++x) {
      if (values[x] < max_value || inhibited_row[x] != 0) continue;
      if (best >= 0 && values[x] == max_value && compute_centre_offset(x) >= compute_centre_offset(best)) continue;
      best = x;
      max_value = values[x];
    }
    if (best >= 0)
      row_maxima.push({max_value, squaredNorm(map.getCellCentre({best, y}) - map.image_px.getCentre()), {best, y}});
  };
  for (int y = 0; y < map.cells.rows; ++y) push_row_maximum(y);
  std::vector<Point> points;
  while (points.size() < count && !row_maxima.empty()) {
    const cv::Point best = row_maxima.top().cell;
    row_maxima.pop();
    if (inhibited(best) == 0) {
      points.push_back(map.getCellCentre(best));
      map.forEachCellWithin(best, radius_px, [&](cv::Point cell) { inhibited(cell) = 1; });
    }
    push_row_maximum(best.y);
  }
  return repeatToLength(std::move(points), count);
}

std::vector<Point> repeatToLength(std::vector<Point> points, std::size_t count) {
  const std::size_t period = points.size();
  points.resize(count);
  for (std::size_t i = period; i < count; ++i) points[i] = points[i - period];
  return points;
}

}  // namespace gazewright::analysis
