#include "core/nn/layer_layout.h"

namespace gazewright::inline core::nn {
namespace {

std::vector<int> makeGridOffsets(Size grid, int origin, int row_step, int column_step) {
  std::vector<int> offsets;
  offsets.reserve(static_cast<std::size_t>(grid.width) * grid.height);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) offsets.push_back(origin + y * row_step + x * column_step);
  }
  return offsets;
}

}  // namespace

std::vector<LayerLayout> computeLayerLayouts(const Network& network, Size input) {
  std::vector<LayerLayout> layouts(network.layers.size() + 1);
  Size size = input;
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    LayerLayout& layout = layouts[i];
    const bool is_last = i == network.layers.size();
    const int channels = is_last ? network.layers.back().shape.channels : network.layers[i].input_channels;
    const int padding = is_last ? 0 : network.layers[i].shape.getPadding();
    const int row_padding = is_last || network.layers[i].shape.one_dimensional ? 0 : padding;
    const Size padded{size.width + 2 * padding, size.height + 2 * row_padding};
    const int row_length = padded.width * channels;
    layout = {.size = size,
              .value_count = static_cast<std::size_t>(row_length) * padded.height,
              .row_length = row_length,
              .origin = row_padding * row_length + padding * channels};
    if (i > 0) layouts[i - 1].output_offsets = makeGridOffsets(size, layout.origin, row_length, channels);
    if (is_last) break;

    const LayerShape& shape = network.layers[i].shape;
    const Size kernel{shape.kernel, shape.getKernelRows()};
    const Size extent{shape.dilation * (kernel.width - 1) + 1, shape.dilation * (kernel.height - 1) + 1};
    if (padded.width < extent.width || padded.height < extent.height) {
      throw Error("input size {} x {} is too small for the kernel of layer {}", input.width, input.height, i);
    }
    size = {(padded.width - extent.width) / shape.stride + 1, (padded.height - extent.height) / shape.stride + 1};
    layout.window_offsets = makeGridOffsets(size, 0, shape.stride * row_length, shape.stride * channels);
    for (const int tap : makeGridOffsets(kernel, 0, shape.dilation * row_length, shape.dilation * channels)) {
      for (int channel = 0; channel < channels; ++channel) layout.tap_offsets.push_back(tap + channel);
    }
  }
  return layouts;
}

}  // namespace gazewright::inline core::nn
