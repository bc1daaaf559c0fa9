#include "tracker/pupil/spot_contrast.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracker/pupil/spot_contrast.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::tracker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::span<const SpotPixel> scanRowForSpots(std::span<const std::uint8_t> row, std::ptrdiff_t row_stride,
                                           SpotCriteria criteria, std::span<SpotPixel> buffer) {
  constexpr hn::CappedTag<std::uint8_t, kSpotBlockPx> kTag;
  constexpr int kLanes = static_cast<int>(hn::MaxLanes(kTag));
  const std::ptrdiff_t horizontal_offset = criteria.neighbour_offset_px;
  const std::ptrdiff_t vertical_offset = horizontal_offset * row_stride;
  const auto is_at_least = [](auto values, auto minimum) HWY_ATTR { return hn::Max(values, minimum) == values; };
  const auto min_intensity = hn::Set(kTag, criteria.min_intensity);
  const auto min_contrast = hn::Set(kTag, criteria.min_contrast);
  const int width = static_cast<int>(row.size());
  std::size_t pixel_count = 0;
  for (int x = 0; x < width; x += kLanes) {
    const std::uint8_t* pixels = &row[x];
    const auto intensity = hn::LoadU(kTag, pixels);
    const auto is_bright = is_at_least(intensity, min_intensity);
    if (hn::AllFalse(kTag, is_bright)) continue;
    auto background = hn::Zero(kTag);
    for (const std::ptrdiff_t offset : {horizontal_offset, vertical_offset - horizontal_offset, vertical_offset,
                                        vertical_offset + horizontal_offset}) {
      background =
          hn::Max(background, hn::AverageRound(hn::LoadU(kTag, pixels - offset), hn::LoadU(kTag, pixels + offset)));
    }
    const auto contrast = hn::SaturatedSub(intensity, background);
    const auto is_spot = hn::And(is_bright, is_at_least(contrast, min_contrast));
    if (hn::AllFalse(kTag, is_spot)) continue;
    std::array<std::uint8_t, kLanes> contrasts;
    hn::StoreU(contrast, kTag, contrasts.data());
    std::array<std::uint8_t, sizeof(std::uint64_t)> mask_bytes{};
    hn::StoreMaskBits(kTag, is_spot, mask_bytes.data());
    for (auto mask = std::bit_cast<std::uint64_t>(mask_bytes); mask != 0; mask &= mask - 1) {
      const int lane = std::countr_zero(mask);
      if (x + lane < width) buffer[pixel_count++] = {x + lane, contrasts[lane]};
    }
  }
  return buffer.first(pixel_count);
}

}  // namespace gazewright::tracker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::tracker {

HWY_EXPORT(scanRowForSpots);

std::span<const SpotPixel> findSpotPixels(std::span<const std::uint8_t> row, std::ptrdiff_t row_stride,
                                          SpotCriteria criteria, std::span<SpotPixel> buffer) {
  return HWY_DYNAMIC_DISPATCH(scanRowForSpots)(row, row_stride, criteria, buffer);
}

}  // namespace gazewright::tracker
#endif
