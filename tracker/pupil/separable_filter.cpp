#include "tracker/pupil/separable_filter.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracker/pupil/separable_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::tracker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::ptrdiff_t kGroupRows = 4;

// Returns the vertical filter of output row `y`, at the image's columns from `x`.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> filterColumns(Tag tag, const GreyImage& image, const FilterTaps& y_taps, int y, int x) {
  const uchar* pixels = image[y_taps.first_indices[y]] + x;
  auto sum = hn::Zero(tag);
  for (int tap = 0; tap < y_taps.tap_count; ++tap, pixels += image.step[0]) {
    const auto values = hn::PromoteTo(hn::RebindToSigned<Tag>(), hn::LoadU(hn::Rebind<uchar, Tag>(), pixels));
    sum = hn::MulAdd(hn::ConvertTo(tag, values), hn::Set(tag, y_taps.weights[y * y_taps.tap_count + tap]), sum);
  }
  return sum;
}

// Four rows are filtered vertically and interleaved, so that the horizontal filter has one row in each lane.
void filterRowGroups(const GreyImage& image, const FilterTaps& x_taps, const FilterTaps& y_taps,
                     std::vector<float>& scratch, std::span<float> patch) {
  const int width = static_cast<int>(x_taps.first_indices.size());
  const int height = static_cast<int>(y_taps.first_indices.size());
  const int left = x_taps.first_indices.front();
  const int right = x_taps.first_indices.back() + x_taps.tap_count;
  scratch.resize(kGroupRows * (right - left));
  for (int first_row = 0; first_row < height; first_row += kGroupRows) {
    std::array<int, kGroupRows> rows;
    for (int i = 0; i < kGroupRows; ++i) rows[i] = std::min(first_row + i, height - 1);
    const auto filter_vertically = [&](auto tag) HWY_ATTR {
      const int lanes = static_cast<int>(hn::Lanes(tag));
      for (int next_x = left; next_x < right; next_x += lanes) {
        const int x = std::min(next_x, right - lanes);
        hn::StoreInterleaved4(filterColumns(tag, image, y_taps, rows[0], x),
                              filterColumns(tag, image, y_taps, rows[1], x),
                              filterColumns(tag, image, y_taps, rows[2], x),
                              filterColumns(tag, image, y_taps, rows[3], x), tag, &scratch[kGroupRows * (x - left)]);
      }
    };
    if (const hn::ScalableTag<float> tag; right - left >= static_cast<int>(hn::Lanes(tag))) {
      filter_vertically(tag);
    } else {
      filter_vertically(hn::CappedTag<float, 1>());
    }
    const hn::FixedTag<float, kGroupRows> tag;
    for (int x = 0; x < width; ++x) {
      const float* columns = &scratch[kGroupRows * (x_taps.first_indices[x] - left)];
      auto sum = hn::Zero(tag);
      for (int tap = 0; tap < x_taps.tap_count; ++tap) {
        sum = hn::MulAdd(hn::LoadU(tag, columns + kGroupRows * tap),
                         hn::Set(tag, x_taps.weights[x * x_taps.tap_count + tap]), sum);
      }
      std::array<float, kGroupRows> samples;
      hn::StoreU(sum, tag, samples.data());
      for (int i = 0; i < kGroupRows; ++i) patch[rows[i] * width + x] = samples[i];
    }
  }
}

}  // namespace gazewright::tracker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::tracker {

HWY_EXPORT(filterRowGroups);

void applySeparableFilter(const GreyImage& image, const FilterTaps& x_taps, const FilterTaps& y_taps,
                          std::vector<float>& scratch, std::span<float> patch) {
  HWY_DYNAMIC_DISPATCH(filterRowGroups)(image, x_taps, y_taps, scratch, patch);
}

}  // namespace gazewright::tracker
#endif
