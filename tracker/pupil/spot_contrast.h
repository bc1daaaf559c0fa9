#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gazewright::tracker {

inline constexpr int kSpotBlockPx = 32;

// A pixel's contrast is the minimum over four directions of its excess over the mean of its two neighbours at
// `neighbour_offset_px`. It is 0 on lines and edges.
struct SpotCriteria {
  int neighbour_offset_px = 0;
  std::uint8_t min_contrast = 0;
  std::uint8_t min_intensity = 0;
};

struct SpotPixel {
  int x = 0;
  int contrast = 0;
};

// Returns the pixels of `row` that meet `criteria`, in order, as the start of `buffer`, which must be as long as `row`.
// kSpotBlockPx pixels past the end of `row`, and the neighbours of all, must be readable.
[[nodiscard]] std::span<const SpotPixel> findSpotPixels(std::span<const std::uint8_t> row, std::ptrdiff_t row_stride,
                                                        SpotCriteria criteria, std::span<SpotPixel> buffer);

}  // namespace gazewright::tracker
