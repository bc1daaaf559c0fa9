#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "analysis/selection/selection.h"
#include "core/geometry/rescale.h"

namespace gazewright::analysis::com {

// The model's input: an image rescaled to the pixel count of the paper's camera (485 x 365), so that results do not
// depend on its resolution. A field of view above 42 degrees gets more pixels, to keep 10 pixels per degree.
struct Retina {
  cv::Mat3b rgb;
  Size image_px;
  double px_per_degree = 0;  // In retina pixels.

  // Without `image_px_per_degree`, assumes the field of view of the paper's camera, 29.8 x 22.6 degrees.
  [[nodiscard]] static Retina fromImage(const QImage& image, std::optional<double> image_px_per_degree);
  // Reads the stimulus file.
  [[nodiscard]] static Retina fromImage(const ViewedImage& image);
  // Returns retina pixels per image pixel.
  [[nodiscard]] static double computeScale(Size image_px, std::optional<double> image_px_per_degree);

  [[nodiscard]] Size size() const { return {rgb.cols, rgb.rows}; }
  [[nodiscard]] Point toImagePx(Point retina_px) const;
};

[[nodiscard]] inline Size getPlaneSize(const cv::Mat& plane) { return {plane.cols, plane.rows}; }

// Rounds `point` and clamps it to a plane of `size`.
[[nodiscard]] cv::Point findNearestPixel(Point point, Size size);

// Returns the HSI intensity, in [0, 1].
[[nodiscard]] inline float computeIntensity(const cv::Vec3b& rgb) {
  return static_cast<float>(rgb[0] + rgb[1] + rgb[2]) / 765;
}
[[nodiscard]] cv::Mat1f computeIntensityPlane(const cv::Mat3b& rgb);

// Returns a vector whose angle is the hue (red 0, green 120 degrees) and whose length is the saturation, from 0 to
// about 1. It is nearly invariant to shading, and is attenuated near black, where hue is mostly noise.
[[nodiscard]] inline cv::Vec2f computeChroma(const cv::Vec3b& rgb) {
  constexpr int kDarkOffset = 30;
  const float scale = 1.0F / static_cast<float>(rgb[0] + rgb[1] + rgb[2] + kDarkOffset);
  return {scale * (rgb[0] - 0.5F * (rgb[1] + rgb[2])), scale * 0.8660254F * (rgb[1] - rgb[2])};
}

}  // namespace gazewright::analysis::com
