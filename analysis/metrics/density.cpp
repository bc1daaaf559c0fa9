#include "analysis/metrics/density.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "analysis/metrics/grid_size.h"
#include "core/geometry/rescale.h"

namespace gazewright::analysis {
namespace {

constexpr double kCellsPerDegree = 4;
constexpr double kRadiusSigmas = 4;

// A 1D Gaussian sampled at the cells from `first_cell` on.
struct GaussianKernel {
  int first_cell = 0;
  std::vector<float> values;

  GaussianKernel(double centre, double sigma, int cell_count)
      : first_cell(std::max(0, cvFloor(centre - kRadiusSigmas * sigma))) {
    for (int cell = first_cell; cell <= std::min(cell_count - 1, cvCeil(centre + kRadiusSigmas * sigma)); ++cell) {
      values.push_back(static_cast<float>(std::exp(-square((cell - centre) / sigma) / 2)));
    }
  }
};

}  // namespace

Density::Density(Size image_px, double px_per_degree) : image_px_(image_px), px_per_degree_(px_per_degree) {
  const cv::Size grid = computeGridSize(image_px, px_per_degree, kCellsPerDegree);
  grid_size_ = {grid.width, grid.height};
  cells_.resize(grid.area());
}

Density::Density(const QImage& map, double px_per_degree) : Density(Size{map.width(), map.height()}, px_per_degree) {
  const cv::Mat pixels(map.height(), map.width(), CV_16U, const_cast<uchar*>(map.constBits()), map.bytesPerLine());
  cv::Mat downsampled;
  cv::resize(pixels, downsampled, {grid_size_.width, grid_size_.height}, 0, 0, cv::INTER_AREA);
  std::copy(downsampled.begin<std::uint16_t>(), downsampled.end<std::uint16_t>(), cells_.begin());
}

void Density::add(std::span<const Fixation> fixations, Weight weight, double sigma_deg) {
  addGaussians(fixations, weight, sigma_deg * px_per_degree_, 1);
}

void Density::add(const Scanpath& path, Weight weight, double sigma_deg) {
  const double px_per_degree = path.px_per_degree.value_or(px_per_degree_);
  addGaussians(path.fixations, weight, sigma_deg * px_per_degree, square(px_per_degree_ / px_per_degree));
}

void Density::addGaussians(std::span<const Fixation> fixations, Weight weight, double sigma_px, double peak_value) {
  for (const Fixation& fixation : fixations) {
    if (!image_px_.contains(fixation.position_px)) continue;
    const Point centre = rescalePoint(fixation.position_px, image_px_, grid_size_);
    const GaussianKernel kernel_x(centre.x, sigma_px * grid_size_.width / image_px_.width, grid_size_.width);
    const GaussianKernel kernel_y(centre.y, sigma_px * grid_size_.height / image_px_.height, grid_size_.height);
    const double amplitude =
        weight == Weight::Duration ? fixation.duration_ms.value_or(kDefaultFixationMs) / kDefaultFixationMs : 1;
    for (std::size_t y = 0; y < kernel_y.values.size(); ++y) {
      float* row = &cells_[(kernel_y.first_cell + y) * grid_size_.width + kernel_x.first_cell];
      const auto factor = static_cast<float>(peak_value * amplitude * kernel_y.values[y]);
      for (std::size_t x = 0; x < kernel_x.values.size(); ++x) row[x] += factor * kernel_x.values[x];
    }
  }
}

void Density::subtract(const Density& other) {
  std::ranges::transform(cells_, other.cells_, cells_.begin(), std::minus());
}

void Density::normalise() {
  const double total = std::reduce(cells_.begin(), cells_.end(), 0.0);
  if (total <= 0) return;
  const double image_deg2 = 1.0 * image_px_.width * image_px_.height / square(px_per_degree_);
  const auto factor = static_cast<float>(100 * static_cast<double>(cells_.size()) / (total * image_deg2));
  for (float& cell : cells_) cell *= factor;
}

double Density::interpolateAt(Point position_px) const {
  const Point cell = rescalePoint(position_px, image_px_, grid_size_);
  const double x = std::clamp(cell.x, 0.0, grid_size_.width - 1.0);
  const double y = std::clamp(cell.y, 0.0, grid_size_.height - 1.0);
  const auto interpolate_row = [&](int row) {
    const float* values = &cells_[row * grid_size_.width];
    return std::lerp(double{values[cvFloor(x)]}, double{values[cvCeil(x)]}, x - std::floor(x));
  };
  return std::lerp(interpolate_row(cvFloor(y)), interpolate_row(cvCeil(y)), y - std::floor(y));
}

double Density::getMaxMagnitude() const {
  const auto [min_value, max_value] = std::ranges::minmax(cells_);
  return std::max(-min_value, max_value);
}

}  // namespace gazewright::analysis
