#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/nn/layer_layout.h"

namespace gazewright::inline core::nn {

using FixedPointValues = std::vector<std::int16_t, CacheLineAllocator<std::int16_t>>;

// A network with 16-bit weights, for inference only.
struct FixedPointNetwork {
  // Throws Error if a weight of `source` is out of range, or if a layer's shape has no fixed-point implementation.
  explicit FixedPointNetwork(Network source);

  struct QuantisedLayer {
    FixedPointValues weights;
    std::vector<std::int32_t> bias;
  };
  Network network;
  std::vector<QuantisedLayer> layers;
};

// Like Pass::forward, in about half the time. Each output has a rounding error of about 0.01.
class FixedPointPass {
 public:
  // `network` must outlive this object. Throws Error if `input` is too small for it.
  FixedPointPass(const FixedPointNetwork& network, Size input);

  [[nodiscard]] Size getInputSize() const { return layer_states_.front().size; }
  [[nodiscard]] Size getOutputSize() const { return layer_states_.back().size; }

  // The result is valid until the next call.
  std::span<const float> forward(std::span<const float> input);

 private:
  struct LayerState : LayerLayout {
    FixedPointValues input;
    std::vector<int> tap_pair_offsets;
  };

  const FixedPointNetwork* network_;
  std::vector<LayerState> layer_states_;  // One per layer, plus one for the output.
  std::vector<float> output_;
};

}  // namespace gazewright::inline core::nn
