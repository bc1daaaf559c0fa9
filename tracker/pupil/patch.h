#pragma once

#include <array>
#include <span>
#include <vector>

#include "tracker/pupil/ellipse_matrix.h"
#include "tracker/pupil/separable_filter.h"

namespace gazewright::tracker {

// A sampling grid over an image.
struct SamplingWindow {
  Size size;
  Point origin;     // Image position of the first sample.
  double step = 1;  // Sample spacing in image pixels.

  [[nodiscard]] static SamplingWindow fromCentre(Point centre, Size size, double step) {
    return {size, centre - size.getCentre() * step, step};
  }
  [[nodiscard]] EllipseMatrix toImage(const EllipseMatrix& ellipse) const {
    return ellipse.scaleAndShift(step, origin);
  }
  [[nodiscard]] EllipseMatrix fromImage(const EllipseMatrix& ellipse) const {
    return ellipse.scaleAndShift(1 / step, origin / -step);
  }
};

// Extracts network inputs from images. Reuses its buffers between calls.
class PatchSampler {
 public:
  // Each sample is the mean over a square of side max(window.step, 1). Replicates the border of `image`. The result is
  // valid until the next call.
  std::span<float> samplePatch(const GreyImage& image, const SamplingWindow& window);

 private:
  FilterTaps x_taps_;
  FilterTaps y_taps_;
  std::vector<float> lines_;
  std::vector<float> patch_;
};

// Returns about `score` near 0, and a value within +-1 / 0.15 for any other.
[[nodiscard]] inline float compressSoftly(float score) { return score / (1 + 0.15F * std::abs(score)); }

// Returns the element of `values` that has `rank` in ascending order. For a few values, counting is faster than
// std::nth_element, whose branches are unpredictable.
template <std::size_t Count>
[[nodiscard]] float selectNthSmallest(const std::array<float, Count>& values, int rank) {
  float result = -INFINITY;
  for (const float value : values) {
    int smaller_count = 0;
#pragma GCC unroll 1
    for (const float other : values) smaller_count += other < value ? 1 : 0;
    result = std::max(result, smaller_count <= rank ? value : -INFINITY);
  }
  return result;
}

// Normalises the brightness and contrast of `patch`, and compresses extreme values so that reflections do not dominate.
// Returns the original contrast as the mean absolute deviation.
float normaliseContrast(std::span<float> patch);

}  // namespace gazewright::tracker
