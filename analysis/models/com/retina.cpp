#include "analysis/models/com/retina.h"

#include <algorithm>

#include "core/storage/images.h"

namespace gazewright::analysis::com {
namespace {

// The geometric mean of width and height, which is independent of the aspect ratio.
double computeMeanSide(Size size) { return std::sqrt(1.0 * size.width * size.height); }

double computeFieldDeg(Size image_px, std::optional<double> px_per_degree) {
  return px_per_degree ? computeMeanSide(image_px) / *px_per_degree : std::sqrt(29.8 * 22.6);
}

}  // namespace

double Retina::computeScale(Size image_px, std::optional<double> image_px_per_degree) {
  constexpr double kMinPxPerDegree = 10;
  constexpr double kMaxSidePx = 2048;
  const double paper_side_px = computeMeanSide({485, 365});
  const double side_px =
      std::clamp(computeFieldDeg(image_px, image_px_per_degree) * kMinPxPerDegree, paper_side_px, 2 * paper_side_px);
  return std::min(side_px / computeMeanSide(image_px), kMaxSidePx / std::max(image_px.width, image_px.height));
}

Retina Retina::fromImage(const QImage& image, std::optional<double> image_px_per_degree) {
  const Size image_px{image.width(), image.height()};
  const double scale = computeScale(image_px, image_px_per_degree);
  const QSize size = (image.size() * scale).expandedTo({1, 1});
  QImage scaled_image = image.convertToFormat(QImage::Format_RGB32)
                            .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                            .convertToFormat(QImage::Format_RGB888);
  return {cv::Mat(size.height(), size.width(), CV_8UC3, scaled_image.bits(), scaled_image.bytesPerLine()).clone(),
          image_px, scale * computeMeanSide(image_px) / computeFieldDeg(image_px, image_px_per_degree)};
}

Retina Retina::fromImage(const ViewedImage& image) {
  return fromImage(readImage(image.stimulus->path), image.px_per_degree);
}

Point Retina::toImagePx(Point retina_px) const {
  const Point point = rescalePoint(retina_px, size(), image_px);
  return {std::clamp(point.x, 0.0, image_px.width - 1.0), std::clamp(point.y, 0.0, image_px.height - 1.0)};
}

cv::Point findNearestPixel(Point point, Size size) {
  return {std::clamp(cvRound(point.x), 0, size.width - 1), std::clamp(cvRound(point.y), 0, size.height - 1)};
}

cv::Mat1f computeIntensityPlane(const cv::Mat3b& rgb) {
  cv::Mat1f plane(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) std::transform(rgb[y], rgb[y] + rgb.cols, plane[y], computeIntensity);
  return plane;
}

}  // namespace gazewright::analysis::com
