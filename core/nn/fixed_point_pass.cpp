#include "core/nn/fixed_point_pass.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/base/error.h"
#include "core/nn/fixed_point_product.h"

namespace gazewright::inline core::nn {
namespace {

FixedPointNetwork::QuantisedLayer quantiseLayer(const Layer& layer) {
  const LayerShape& shape = layer.shape;
  requireOption(layer.input_channels % 2 == 0 || (shape.kernel % 2 == 0 && shape.dilation == 1), "input_channels",
                layer.input_channels, "must be even, unless the kernel is even and not dilated");
  requireOption(!shape.adds_after_relu, "adds_after_relu", true, "is not implemented in fixed point");
  FixedPointNetwork::QuantisedLayer quantised{.weights = FixedPointValues(layer.weights.size())};
  const int fan_in = layer.getFanIn();
  for (int tap = 0; tap < fan_in; ++tap) {
    for (int channel = 0; channel < shape.channels; ++channel) {
      const float weight = layer.weights[tap * shape.channels + channel];
      const float scaled = std::rint(weight * (1 << kWeightBits));
      if (!(std::abs(scaled) <= std::numeric_limits<std::int16_t>::max()))
        throw Error("weight {} is outside the fixed-point range of -8 to 8", weight);
      const int lane = channel % kChannelBlock;
      quantised.weights[(channel - lane) * fan_in + (tap - tap % 2) * kChannelBlock + 2 * lane + tap % 2] =
          static_cast<std::int16_t>(scaled);
    }
  }
  quantised.bias.reserve(layer.bias.size());
  // Half a unit makes the product's shift round to the nearest activation.
  for (const float bias : layer.bias)
    quantised.bias.push_back(std::lround((bias * (1 << kActivationBits) + 0.5) * (1 << kWeightBits)));
  return quantised;
}

}  // namespace

FixedPointNetwork::FixedPointNetwork(Network source)
    : network(std::move(source)), layers(std::from_range, network.layers | std::views::transform(quantiseLayer)) {}

FixedPointPass::FixedPointPass(const FixedPointNetwork& network, Size input) : network_(&network) {
  for (LayerLayout& layout : computeLayerLayouts(network.network, input)) {
    LayerState& state = layer_states_.emplace_back(std::move(layout));
    state.input.resize(state.value_count);
    state.tap_pair_offsets.assign_range(state.tap_offsets | std::views::stride(2));
  }
  output_.resize(layer_states_.back().value_count);
}

std::span<const float> FixedPointPass::forward(std::span<const float> input) {
  const Network& network = network_->network;
  LayerState& first_state = layer_states_.front();
  forEachInputRow(network, first_state, input, [&](std::span<const float> row, int offset) {
    quantiseActivations(row, &first_state.input[offset]);
  });
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    const LayerShape& shape = network.layers[i].shape;
    const LayerState& state = layer_states_[i];
    multiplyFixedPoint({.left = state.input.data(),
                        .left_rows = state.window_offsets,
                        .left_column_pairs = state.tap_pair_offsets,
                        .right = network_->layers[i].weights.data(),
                        .width = shape.channels,
                        .out = layer_states_[i + 1].input.data(),
                        .out_rows = state.output_offsets.data(),
                        .bias = network_->layers[i].bias.data(),
                        .addend = shape.residual ? &state.input[state.origin] : nullptr,
                        .apply_relu = network.hasRelu(i)});
  }
  std::ranges::transform(layer_states_.back().input, output_.begin(),
                         [](float activation) { return activation / (1 << kActivationBits); });
  return output_;
}

}  // namespace gazewright::inline core::nn
