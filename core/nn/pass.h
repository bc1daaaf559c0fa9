#pragma once

#include <span>
#include <vector>

#include "core/nn/layer_layout.h"

namespace gazewright::inline core::nn {

// The gradient of the loss with respect to each weight, summed over a batch.
struct Gradients {
  explicit Gradients(const Network& network);

  // Zeroes the sums. Must be called after every change to the weights of `network`.
  void resetSums(const Network& network);

  struct LayerGradients {
    Floats weights;
    Floats bias;
    Floats transposed_weights;  // The layer's weights, with input and output channels swapped at each tap.
  };
  std::vector<LayerGradients> layers;
};

// Evaluates a network on inputs of a fixed size. It owns all scratch memory, so threads can share the network, which
// must outlive it. Inputs and outputs are indexed by [row][column][channel].
class Pass {
 public:
  // Throws Error if `input` is too small for `network`.
  Pass(const Network& network, Size input);

  [[nodiscard]] Size getInputSize() const { return layer_states_.front().size; }
  [[nodiscard]] Size getOutputSize() const { return layer_states_.back().size; }

  // The result is valid until the next call.
  std::span<const float> forward(std::span<const float> input);
  // Backpropagates `output_gradient`, d(loss)/d(output) for the last forward(), and adds d(loss)/d(weights) to
  // `gradients`.
  void backward(std::span<const float> output_gradient, Gradients& gradients);
  // Returns d(loss)/d(input) at pixel (`x`, `y`). Requires Network::needs_input_gradient and a call to backward().
  [[nodiscard]] std::span<const float> getInputGradient(int x, int y) const;

 private:
  struct LayerState : LayerLayout {
    Floats input;
    Floats input_gradient;
    std::vector<int> weight_rows, pixel_rows, channel_columns;  // For training only.
  };

  void backpropagateLayer(std::size_t layer_index, const float* output_gradient, Gradients::LayerGradients& gradients);

  const Network* network_;
  std::vector<LayerState> layer_states_;  // One per layer, plus one for the output.
  Floats dense_gradient_;
};

}  // namespace gazewright::inline core::nn
