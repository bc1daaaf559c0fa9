#include "analysis/models/common/conspicuity/image_planes.h"

#include <opencv2/imgproc.hpp>

#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

cv::Mat1f subtractMinimum(const cv::Mat& levels, double white_level) {
  double min_value = 0;
  cv::minMaxLoc(levels, &min_value);
  cv::Mat1f plane;
  cv::Mat(levels - min_value).convertTo(plane, CV_32F, 1 / white_level);
  return plane;
}

cv::Mat1f applyGaussianBlur(const cv::Mat1f& plane, double sd, cv::BorderTypes border) {
  const int tap_count = 2 * cvCeil(2.9 * sd) + 1;
  cv::Mat1f smooth;
  cv::GaussianBlur(plane, smooth, {tap_count, tap_count}, sd, sd, border);
  return smooth;
}

}  // namespace

cv::Mat4b resampleToBgra(const QImage& image, cv::Size size) {
  const QImage colour = image.convertToFormat(QImage::Format_RGB32);
  // cv::Mat's constructor requires the cast; the pixels are only read.
  const cv::Mat pixels(colour.height(), colour.width(), CV_8UC4, const_cast<uchar*>(colour.constBits()),
                       colour.bytesPerLine());
  cv::Mat4b samples;
  cv::resize(pixels, samples, size, 0, 0, size.width <= pixels.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return samples;
}

ImagePlanes::ImagePlanes(const QImage& image, double px_per_degree) {
  const cv::Size2d size_deg(image.width() / px_per_degree, image.height() / px_per_degree);
  if (!(size_deg.area() <= kMaxSquareDegrees)) {
    throw Error("image size is {:.0f} x {:.0f} degrees at {} pixels per degree, expected at most {} square degrees",
                size_deg.width, size_deg.height, formatValue(px_per_degree), formatValue(kMaxSquareDegrees));
  }
  const auto get_cell_count = [](double length_deg) {
    return 2 * std::max(1, cvRound(length_deg * kCellsPerDegree / 2));
  };
  const cv::Size grid(get_cell_count(size_deg.width), get_cell_count(size_deg.height));
  const cv::Mat4b fine_colour = resampleToBgra(image, grid * 2);
  cv::Mat4b colour;
  cv::resize(fine_colour, colour, grid, 0, 0, cv::INTER_AREA);
  cv::cvtColor(fine_colour, fine_grey, cv::COLOR_BGRA2GRAY);
  cv::cvtColor(colour, grey, cv::COLOR_BGRA2GRAY);
  fine_luminance = subtractMinimum(fine_grey, 255);
  // Blur before downsampling to prevent aliasing.
  luminance = downsampleByTwo(applyGaussianBlur(fine_luminance, 0.69, cv::BORDER_REFLECT));

  cv::Mat1s red_minus_green(grid);
  cv::Mat1s yellow_minus_blue(grid);
  for (int index = 0; index < grid.area(); ++index) {
    const auto& [blue, green, red, alpha] = colour(index).val;
    red_minus_green(index) = static_cast<short>(red - green);
    yellow_minus_blue(index) = static_cast<short>(red + green - 2 * blue);
  }
  red_green = subtractMinimum(red_minus_green, 255);
  yellow_blue = subtractMinimum(yellow_minus_blue, 2 * 255);
}

cv::Mat1f downsampleByTwo(const cv::Mat1f& plane) {
  cv::Mat1f downsampled;
  cv::resize(plane, downsampled, plane.size() / 2, 0, 0, cv::INTER_AREA);
  return downsampled;
}

cv::Mat1f upsampleByTwo(const cv::Mat1f& plane) {
  cv::Mat1f upsampled;
  cv::resize(plane, upsampled, plane.size() * 2);
  return upsampled;
}

cv::Mat1f blurCells(const cv::Mat1f& cells, double sd_deg) {
  const double sd = sd_deg * ImagePlanes::kCellsPerDegree;
  // A wide blur is accurate at half resolution.
  return sd < 3 ? applyGaussianBlur(cells, sd, cv::BORDER_REFLECT)
                : upsampleByTwo(applyGaussianBlur(downsampleByTwo(cells), sd / 2, cv::BORDER_REFLECT));
}

cv::Mat1f poolCells(const cv::Mat1f& cells, double sd_deg) {
  return applyGaussianBlur(cells, sd_deg * ImagePlanes::kCellsPerDegree, cv::BORDER_CONSTANT);
}

}  // namespace gazewright::analysis
