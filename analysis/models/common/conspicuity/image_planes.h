#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>

namespace gazewright::analysis {

// The input of all conspicuity maps: an image resampled to a fixed number of samples per degree. Filter sizes are
// therefore constants that depend on the viewing geometry and not on the pixel count.
struct ImagePlanes {
  static constexpr double kCellsPerDegree = 4;
  // Enough for a panorama of 360 x 180 degrees.
  static constexpr double kMaxSquareDegrees = 65'536;

  // Composites `image` over mid-grey. Throws Error if it covers more than kMaxSquareDegrees.
  ImagePlanes(const QImage& image, double px_per_degree);

  cv::Mat1b fine_grey;  // 2 x 2 samples per cell. Both grid dimensions are even.
  cv::Mat1b grey;       // One sample per cell.
  // White minus black is 1. Each plane has its minimum subtracted, so a uniform plane is exactly 0.
  cv::Mat1f fine_luminance;
  cv::Mat1f luminance;
  cv::Mat1f red_green;
  cv::Mat1f yellow_blue;
};

// Returns `image` composited over mid-grey and resized to `size`. The fourth channel is unused.
[[nodiscard]] cv::Mat4b resampleToBgra(const QImage& image, cv::Size size);

// Averages each 2 x 2 block of `plane`.
[[nodiscard]] cv::Mat1f downsampleByTwo(const cv::Mat1f& plane);
[[nodiscard]] cv::Mat1f upsampleByTwo(const cv::Mat1f& plane);

// Applies a Gaussian blur of `sd_deg`. Borders are reflected, so they add no contrast.
[[nodiscard]] cv::Mat1f blurCells(const cv::Mat1f& cells, double sd_deg);

// Sums `cells` in a Gaussian window of `sd_deg` around each cell, with zero padding. The default window is 2 degrees
// wide at two standard deviations.
[[nodiscard]] cv::Mat1f poolCells(const cv::Mat1f& cells, double sd_deg = 0.5);

}  // namespace gazewright::analysis
