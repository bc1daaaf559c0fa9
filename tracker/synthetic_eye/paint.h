#pragma once

#include <algorithm>
#include <opencv2/core/mat.hpp>

#include "core/base/random.h"
#include "core/geometry/point.h"

// Helpers for rendering synthetic images.
namespace gazewright::tracker {

// Rises smoothly from 0 at x = -0.5 to 1 at x = 0.5.
[[nodiscard]] inline float computeSmoothStep(float x) {
  const float t = std::min(std::max(x + 0.5F, 0.F), 1.F);
  return t * t * (3 - 2 * t);
}

// A bell curve that is 1 at x = 0 and 0.25 at |x| = 1.
[[nodiscard]] inline float computeBump(float x) {
  const float lorentzian = 1 / (1 + x * x);
  return lorentzian * lorentzian;
}

[[nodiscard]] inline float interpolateLinear(float from, float to, float fraction) {
  return from + (to - from) * fraction;
}

// Returns smooth zero-mean noise with a standard deviation near 1 and a feature size of about `blob_px`.
[[nodiscard]] cv::Mat1f makeSmoothNoise(Size size, double blob_px, Random& random);

// Returns the square of `half_width` around `centre`, clipped to `image`.
[[nodiscard]] cv::Rect getClippedBox(const cv::Mat& image, Point centre, double half_width);

// Calls visit(x, y) for each pixel of `box`.
template <typename Visit>
void forEachPixel(const cv::Rect& box, Visit visit) {
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) visit(x, y);
  }
}

[[nodiscard]] inline Point toPoint(int x, int y) { return {static_cast<double>(x), static_cast<double>(y)}; }

// Samples each coordinate from a normal distribution with mean 0 and standard deviation `sd`.
[[nodiscard]] inline Point sampleNormalOffset(Random& random, double sd) {
  return {random.sampleNormal(0, sd), random.sampleNormal(0, sd)};
}

}  // namespace gazewright::tracker
