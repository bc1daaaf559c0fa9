#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/error.h"
#include "core/geometry/point.h"
#include "core/nn/network.h"

namespace gazewright::inline core::nn {

// The memory layout of a layer's input, which is indexed by [row][column][channel] and includes the layer's padding.
struct LayerLayout {
  Size size;  // Without the padding.
  std::size_t value_count = 0;
  int row_length = 0;
  int origin = 0;                   // Offset of the first non-padding pixel.
  std::vector<int> window_offsets;  // Offset of each output pixel's window.
  std::vector<int> tap_offsets;     // Offset of each weight within a window.
  std::vector<int> output_offsets;  // Offset of each output pixel in the next layout.
};

// Returns one layout per layer, and then one for the output. Throws Error if `input` is too small for `network`.
[[nodiscard]] std::vector<LayerLayout> computeLayerLayouts(const Network& network, Size input);

// Calls visit(row, offset) for each row of the network's `input`, with its offset in `layout`, the first layer's.
void forEachInputRow(const Network& network, const LayerLayout& layout, std::span<const float> input,
                     const auto& visit) {
  const std::size_t row_length = static_cast<std::size_t>(layout.size.width) * network.layers[0].input_channels;
  requireOption(input.size() == row_length * layout.size.height, "input.size()", input.size(),
                "must equal width * height * channels");
  for (int y = 0; y < layout.size.height; ++y)
    visit(input.subspan(y * row_length, row_length), layout.origin + y * layout.row_length);
}

}  // namespace gazewright::inline core::nn
