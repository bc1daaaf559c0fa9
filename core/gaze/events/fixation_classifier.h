#pragma once

#include <array>
#include <span>

#include "core/gaze/events/bin_features.h"
#include "core/gaze/events/planar_buffer.h"
#include "core/nn/network.h"

namespace gazewright::inline core {

// A small temporal convolutional network that maps bin features to the log odds of fixation. It is trained
// with nn::Pass, but has its own inference, which measures twice as fast (37 against 78 ns per bin): SIMD lanes run
// along time, so it skips the padding channels.
class FixationClassifier {
 public:
  static constexpr int kHiddenChannels = 12;  // The other channels are padding. The last layer uses one.
  static constexpr std::array<nn::LayerShape, 5> kLayers{
      {{.kernel = 1},
       {.dilation = 1, .residual = true, .adds_after_relu = true, .one_dimensional = true},
       {.dilation = 2, .residual = true, .adds_after_relu = true, .one_dimensional = true},
       {.dilation = 4, .residual = true, .adds_after_relu = true, .one_dimensional = true},
       {.kernel = 1}}};
  static constexpr std::size_t kReceptiveRadius =
      kLayers[1].getPadding() + kLayers[2].getPadding() + kLayers[3].getPadding();

  [[nodiscard]] static nn::Network makeNetwork();
  [[nodiscard]] static const nn::Network& getBuiltinNetwork();

  // `network` must come from makeNetwork(), and must outlive the classifier.
  explicit FixationClassifier(const nn::Network& network) : network_(&network) {}

  // Returns one value per column of `features`, except kReceptiveRadius columns at each end. The result is valid until
  // the next call.
  [[nodiscard]] std::span<const float> computeLogOdds(const PlanarBuffer& features);

 private:
  const nn::Network* network_;
  std::array<PlanarBuffer, 2> activations_;
};

}  // namespace gazewright::inline core
