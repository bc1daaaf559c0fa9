#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/random.h"
#include "core/nn/matrix_product.h"

namespace gazewright::inline core::nn {

// A convolution. Without padding and with a kernel as large as its input, it is a dense layer.
struct LayerShape {
  int channels = kChannelBlock;  // A multiple of kChannelBlock.
  int kernel = 3;
  int stride = 1;
  int dilation = 1;
  bool padded = true;            // Zero padding, so that output size = input size / stride.
  bool residual = false;         // Adds the input before ReLU; the shapes must be equal.
  bool adds_after_relu = false;  // Adds the input of a `residual` layer after ReLU instead.
  bool one_dimensional = false;  // The kernel is one row instead of a square.

  [[nodiscard]] constexpr int getKernelRows() const { return one_dimensional ? 1 : kernel; }
  [[nodiscard]] constexpr int getPadding() const { return padded ? dilation * (kernel - 1) / 2 : 0; }
};

struct Layer {
  LayerShape shape;
  int input_channels = 0;
  Floats weights;  // Indexed by [kernel row][kernel column][input channel][output channel].
  Floats bias;

  [[nodiscard]] int getFanIn() const { return shape.getKernelRows() * shape.kernel * input_channels; }
  // Fixes the output channels from `first_channel` on at 0 after ReLU, where they receive no gradient. This gives a
  // layer an effective width that is not a multiple of kChannelBlock.
  void disableChannels(int first_channel);
};

// A sequence of convolutions, each but the last followed by ReLU. Pass evaluates it, and Trainer trains it.
struct Network {
  // All weights start at zero. Throws Error if an element of `shapes` is invalid.
  Network(int input_channels, std::span<const LayerShape> shapes);

  [[nodiscard]] bool hasRelu(std::size_t layer_index) const {
    return layer_index + 1 < layers.size() || has_output_relu;
  }

  // Samples the initial weights for training.
  void initialiseWeights(Random& random);

  // Returns only the weights and biases, layer by layer, as little-endian floats of 16 bits, or of 32 with
  // `has_single_precision`.
  [[nodiscard]] std::string serialiseWeights() const;
  [[nodiscard]] std::size_t getSerialisedSize() const;
  // Throws Error unless the size of `bytes` equals getSerialisedSize().
  void loadWeights(std::string_view bytes);

  std::vector<Layer> layers;
  // For a subnetwork of a larger model. With `needs_input_gradient`, backpropagation also computes the input gradient,
  // and the input channel count must be a multiple of kChannelBlock. `has_output_relu` applies ReLU to the last layer.
  bool needs_input_gradient = false;
  bool has_output_relu = false;
  bool has_single_precision = false;
};

// Returns the contents of `file_name`, a file of resources/weights that is embedded in the program.
[[nodiscard]] std::string readBuiltinWeights(std::string_view file_name);

// Returns `network` with the weights of the embedded file `file_name`.
[[nodiscard]] Network loadBuiltinWeights(Network network, std::string_view file_name);

}  // namespace gazewright::inline core::nn
