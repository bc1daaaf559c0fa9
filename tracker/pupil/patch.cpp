#include "tracker/pupil/patch.h"

#include <array>
#include <numeric>

namespace gazewright::tracker {
namespace {

// Uses independent partial sums, which the compiler can vectorise.
template <typename Term>
float computeMean(std::span<const float> values, Term compute_term) {
  std::array<float, 16> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= values.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += compute_term(values[i + lane]);
  }
  for (; i < values.size(); ++i) sums[0] += compute_term(values[i]);
  return std::reduce(sums.begin(), sums.end()) / static_cast<float>(values.size());
}

// Sets `taps` to a box filter of width max(`step`, 1) at each of `sample_count` positions along an axis.
void computeBoxTaps(int sample_count, double origin, double step, int pixel_count, FilterTaps& taps) {
  const double width = std::clamp<double>(step, 1, pixel_count);
  const double first_low = origin + 0.5 - width / 2;
  const bool is_aligned = step == std::floor(step) && first_low == std::floor(first_low);
  taps.tap_count = std::min(cvCeil(width) + (is_aligned ? 0 : 1), pixel_count);
  taps.first_indices.resize(sample_count);
  taps.weights.resize(static_cast<std::size_t>(sample_count) * taps.tap_count);
  const double inverse_width = 1 / width;
  for (int i = 0; i < sample_count; ++i) {
    const double low = std::clamp(first_low + i * step, 0.0, pixel_count - width);
    taps.first_indices[i] = std::min(static_cast<int>(low), pixel_count - taps.tap_count);
    for (int tap = 0; tap < taps.tap_count; ++tap) {
      const double pixel = taps.first_indices[i] + tap;
      taps.weights[i * taps.tap_count + tap] =
          std::max(0.0, std::min(low + width, pixel + 1) - std::max(low, pixel)) * inverse_width;
    }
  }
}

}  // namespace

std::span<float> PatchSampler::samplePatch(const GreyImage& image, const SamplingWindow& window) {
  const auto [width, height] = window.size;
  computeBoxTaps(width, window.origin.x, window.step, image.cols, x_taps_);
  computeBoxTaps(height, window.origin.y, window.step, image.rows, y_taps_);
  patch_.resize(static_cast<std::size_t>(width) * height);
  applySeparableFilter(image, x_taps_, y_taps_, lines_, patch_);
  return patch_;
}

float normaliseContrast(std::span<float> patch) {
  const float mean = computeMean(patch, [](float value) { return value; });
  const float contrast = computeMean(patch, [mean](float value) { return std::abs(value - mean); });
  const float gain = 1 / (contrast + 1);
  for (float& value : patch) value = compressSoftly((value - mean) * gain);
  return contrast;
}

}  // namespace gazewright::tracker
