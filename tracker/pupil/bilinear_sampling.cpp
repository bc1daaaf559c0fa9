#include "tracker/pupil/bilinear_sampling.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracker/pupil/bilinear_sampling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::tracker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The pixels are loaded by a scalar loop, because gather instructions are slow on many processors.
void interpolateBatches(const GreyImage& image, std::span<const float> x, std::span<const float> y,
                        std::span<float> intensities) {
  constexpr std::size_t kBatchSize = 128;
  const hn::CappedTag<float, kSampleBlockSize> tag;
  const hn::RebindToSigned<decltype(tag)> int_tag;
  const hn::Rebind<std::uint16_t, decltype(tag)> pair_tag;
  const std::size_t row_stride = image.step[0];
  const uchar* pixels = image.data;
  const auto last_x = hn::Set(tag, static_cast<float>(image.cols) - 1.01F);
  const auto last_y = hn::Set(tag, static_cast<float>(image.rows) - 1.01F);
  std::array<int, kBatchSize> offsets;
  std::array<float, kBatchSize> x_fractions;
  std::array<float, kBatchSize> y_fractions;
  std::array<std::uint16_t, kBatchSize> upper_pairs;
  std::array<std::uint16_t, kBatchSize> lower_pairs;
  for (std::size_t first = 0; first < x.size(); first += kBatchSize) {
    const std::size_t count = std::min(kBatchSize, x.size() - first);
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
      const auto split_coordinate = [&](const float* coordinates, auto last, float* fractions) HWY_ATTR {
        const auto coordinate = hn::LoadU(tag, coordinates);
        const auto clamped = hn::Min(hn::IfThenElseZero(coordinate > hn::Zero(tag), coordinate), last);
        const auto index = hn::ConvertTo(int_tag, clamped);
        hn::StoreU(clamped - hn::ConvertTo(tag, index), tag, fractions);
        return index;
      };
      hn::StoreU(
          split_coordinate(&y[first + i], last_y, &y_fractions[i]) * hn::Set(int_tag, static_cast<int>(row_stride)) +
              split_coordinate(&x[first + i], last_x, &x_fractions[i]),
          int_tag, &offsets[i]);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(&upper_pairs[i], pixels + offsets[i], 2);
      std::memcpy(&lower_pairs[i], pixels + offsets[i] + row_stride, 2);
    }
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
      const auto interpolate_pairs = [&](const std::uint16_t* pairs) HWY_ATTR {
        const auto both = hn::PromoteTo(int_tag, hn::LoadU(pair_tag, pairs));
        const auto left = hn::ConvertTo(tag, hn::And(both, hn::Set(int_tag, 255)));
        return hn::MulAdd(hn::ConvertTo(tag, hn::ShiftRight<8>(both)) - left, hn::LoadU(tag, &x_fractions[i]), left);
      };
      const auto upper = interpolate_pairs(&upper_pairs[i]);
      hn::StoreU(hn::MulAdd(interpolate_pairs(&lower_pairs[i]) - upper, hn::LoadU(tag, &y_fractions[i]), upper), tag,
                 &intensities[first + i]);
    }
  }
}

}  // namespace gazewright::tracker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::tracker {

HWY_EXPORT(interpolateBatches);

void sampleBilinear(const GreyImage& image, std::span<const float> x, std::span<const float> y,
                    std::span<float> intensities) {
  HWY_DYNAMIC_DISPATCH(interpolateBatches)(image, x, y, intensities);
}

}  // namespace gazewright::tracker
#endif
