#include "core/nn/pass.h"

#include <algorithm>
#include <ranges>

#include "core/base/error.h"

namespace gazewright::inline core::nn {

Gradients::Gradients(const Network& network) : layers(network.layers.size()) { resetSums(network); }

void Gradients::resetSums(const Network& network) {
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = network.layers[i];
    const int inputs = layer.input_channels;
    const int outputs = layer.shape.channels;
    layers[i].weights.assign(layer.weights.size(), 0);
    layers[i].bias.assign(outputs, 0);
    layers[i].transposed_weights.resize(layer.weights.size());
    for (int tap = 0; tap < std::ssize(layer.weights); tap += inputs * outputs) {
      for (int in = 0; in < inputs; ++in) {
        for (int out = 0; out < outputs; ++out) {
          layers[i].transposed_weights[tap + out * inputs + in] = layer.weights[tap + in * outputs + out];
        }
      }
    }
  }
}

Pass::Pass(const Network& network, Size input) : network_(&network) {
  for (LayerLayout& layout : computeLayerLayouts(network, input)) {
    LayerState& state = layer_states_.emplace_back(std::move(layout));
    state.input.resize(state.value_count);
  }
}

std::span<const float> Pass::forward(std::span<const float> input) {
  forEachInputRow(*network_, layer_states_[0], input, [&](std::span<const float> row, int offset) {
    std::ranges::copy(row, &layer_states_[0].input[offset]);
  });
  for (std::size_t i = 0; i < network_->layers.size(); ++i) {
    const Layer& layer = network_->layers[i];
    const LayerState& state = layer_states_[i];
    multiplyMatrices(
        {.left = state.input.data(),
         .left_rows = state.window_offsets,
         .left_columns = state.tap_offsets,
         .right = layer.weights.data(),
         .width = layer.shape.channels,
         .out = layer_states_[i + 1].input.data(),
         .out_rows = state.output_offsets.data(),
         .bias = layer.bias.data(),
         .addend = layer.shape.residual && !layer.shape.adds_after_relu ? &state.input[state.origin] : nullptr,
         .addend_rows = state.window_offsets.data(),
         .apply_relu = network_->hasRelu(i)});
    if (!layer.shape.adds_after_relu) continue;
    for (const auto [window_offset, output_offset] : std::views::zip(state.window_offsets, state.output_offsets)) {
      float* output = &layer_states_[i + 1].input[output_offset];
      std::transform(output, output + layer.shape.channels, &state.input[state.origin + window_offset], output,
                     std::plus());
    }
  }
  return layer_states_.back().input;
}

void Pass::backward(std::span<const float> output_gradient, Gradients& gradients) {
  requireOption(output_gradient.size() == layer_states_.back().input.size(), "output_gradient.size()",
                output_gradient.size(), "must equal the output size");
  const float* gradient = output_gradient.data();
  for (std::size_t i = network_->layers.size(); i-- > 0;) {
    backpropagateLayer(i, gradient, gradients.layers[i]);
    gradient = layer_states_[i].input_gradient.data();
  }
}

std::span<const float> Pass::getInputGradient(int x, int y) const {
  const LayerState& first_state = layer_states_[0];
  const int channels = network_->layers[0].input_channels;
  return std::span(first_state.input_gradient)
      .subspan(first_state.origin + y * first_state.row_length + x * channels, channels);
}

void Pass::backpropagateLayer(std::size_t layer_index, const float* output_gradient,
                              Gradients::LayerGradients& gradients) {
  const Layer& layer = network_->layers[layer_index];
  LayerState& state = layer_states_[layer_index];
  const int channels = layer.shape.channels;
  const int pixel_count = static_cast<int>(state.window_offsets.size());
  if (state.pixel_rows.empty()) {
    state.weight_rows = makeStridedOffsets(layer.getFanIn(), channels);
    state.pixel_rows = makeStridedOffsets(pixel_count, channels);
    state.channel_columns = makeStridedOffsets(channels, 1);
    dense_gradient_.resize(std::max<std::size_t>(dense_gradient_.size(), pixel_count * channels));
  }
  const Floats constant_floor(channels, network_->hasRelu(layer_index) ? 0 : -INFINITY);
  for (int pixel = 0; pixel < pixel_count; ++pixel) {
    const float* __restrict output = &layer_states_[layer_index + 1].input[state.output_offsets[pixel]];
    // The output of a unit that ReLU has clamped.
    const float* __restrict floor =
        layer.shape.adds_after_relu ? &state.input[state.origin + state.window_offsets[pixel]] : constant_floor.data();
    const float* __restrict source = output_gradient + state.output_offsets[pixel];
    float* __restrict destination = &dense_gradient_[pixel * channels];
    float* __restrict bias = gradients.bias.data();
    for (int c = 0; c < channels; ++c) {
      const float gradient = source[c];
      destination[c] = output[c] > floor[c] ? gradient : 0;
      bias[c] += destination[c];
    }
  }
  multiplyMatrices({.left = state.input.data(),
                    .left_rows = state.tap_offsets,
                    .left_columns = state.window_offsets,
                    .right = dense_gradient_.data(),
                    .width = channels,
                    .out = gradients.weights.data(),
                    .out_rows = state.weight_rows.data(),
                    .addend = gradients.weights.data(),
                    .addend_rows = state.weight_rows.data()});
  if (layer_index == 0 && !network_->needs_input_gradient) return;

  state.input_gradient.assign(state.input.size(), 0);
  for (int pixel = 0; layer.shape.residual && pixel < pixel_count; ++pixel) {
    const float* source = layer.shape.adds_after_relu ? output_gradient + state.output_offsets[pixel]
                                                      : &dense_gradient_[pixel * channels];
    std::copy_n(source, channels, &state.input_gradient[state.origin + state.window_offsets[pixel]]);
  }
  for (int tap = 0; tap < layer.getFanIn(); tap += layer.input_channels) {
    float* out = &state.input_gradient[state.tap_offsets[tap]];
    multiplyMatrices({.left = dense_gradient_.data(),
                      .left_rows = state.pixel_rows,
                      .left_columns = state.channel_columns,
                      .right = &gradients.transposed_weights[tap * channels],
                      .width = layer.input_channels,
                      .out = out,
                      .out_rows = state.window_offsets.data(),
                      .addend = out,
                      .addend_rows = state.window_offsets.data()});
  }
}

}  // namespace gazewright::inline core::nn
