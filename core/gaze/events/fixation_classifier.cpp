#include "core/gaze/events/fixation_classifier.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gaze/events/fixation_classifier.cpp"
#include <hwy/foreach_target.h>
// The include order is significant.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::inline core::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;

// SIMD lanes run along the time axis. Two vectors of bins times six outputs give twelve accumulators, which stay in
// registers and use each weight twice.
constexpr std::size_t kTileVectors = 2;
constexpr std::size_t kTileOutputs = 6;

template <std::size_t LayerIndex>
constexpr std::size_t kInputCount = LayerIndex == 0 ? BinFeatures::kFeatureCount : FixationClassifier::kHiddenChannels;
template <std::size_t LayerIndex>
constexpr std::size_t kOutputCount =
    LayerIndex + 1 == FixationClassifier::kLayers.size() ? 1 : FixationClassifier::kHiddenChannels;

template <std::size_t LayerIndex>
HWY_INLINE void applyTile(const nn::Layer& layer, const PlanarBuffer& in, PlanarBuffer& out, std::size_t column,
                          std::size_t first_output) {
  constexpr nn::LayerShape kLayer = FixationClassifier::kLayers[LayerIndex];
  constexpr std::size_t kSumCount = std::min(kOutputCount<LayerIndex>, kTileOutputs) * kTileVectors;
  static_assert(kOutputCount<LayerIndex> * kTileVectors % kSumCount == 0);
  const Tag tag;
  const auto get_column = [&](std::size_t sum_index) { return column + sum_index % kTileVectors * hn::Lanes(tag); };
  hn::Vec<Tag> sums[kSumCount];
#pragma GCC unroll 12
  for (std::size_t k = 0; hn::Vec<Tag>& sum : sums) sum = hn::Set(tag, layer.bias[first_output + k++ / kTileVectors]);
  for (std::size_t tap = 0; tap < kLayer.kernel; ++tap) {
    const float* weights = &layer.weights[tap * nn::kChannelBlock * nn::kChannelBlock + first_output];
#pragma GCC unroll 1
    for (std::size_t input = 0; input < kInputCount<LayerIndex>; ++input, weights += nn::kChannelBlock) {
      const float* values = in[input] + tap * kLayer.dilation;
#pragma GCC unroll 12
      for (std::size_t k = 0; k < kSumCount; ++k) {
        sums[k] = hn::MulAdd(hn::LoadU(tag, values + get_column(k)), hn::Set(tag, weights[k / kTileVectors]), sums[k]);
      }
    }
  }
#pragma GCC unroll 12
  for (std::size_t k = 0; k < kSumCount; ++k) {
    const std::size_t output = first_output + k / kTileVectors;
    auto value = sums[k];
    if constexpr (kOutputCount<LayerIndex> > 1) value = hn::Max(value, hn::Zero(tag));
    if constexpr (kLayer.residual)
      value = hn::Add(value, hn::LoadU(tag, in[output] + get_column(k) + kLayer.getPadding()));
    hn::StoreU(value, tag, out[output] + get_column(k));
  }
}

template <std::size_t LayerIndex>
void applyLayer(const nn::Network& network, const PlanarBuffer& in, PlanarBuffer& out) {
  constexpr std::size_t kRadius = FixationClassifier::kLayers[LayerIndex].getPadding();
  out.resize(kOutputCount<LayerIndex>, in.getLength() - 2 * kRadius);
  for (std::size_t column = 0; column < out.getLength(); column += kTileVectors * hn::Lanes(Tag())) {
    for (std::size_t output = 0; output < kOutputCount<LayerIndex>; output += kTileOutputs) {
      applyTile<LayerIndex>(network.layers[LayerIndex], in, out, column, output);
    }
  }
}

}  // namespace

// Writes the result to `even`.
void applyLayers(const nn::Network& network, const PlanarBuffer& features, PlanarBuffer& even, PlanarBuffer& odd) {
  applyLayer<0>(network, features, even);
  applyLayer<1>(network, even, odd);
  applyLayer<2>(network, odd, even);
  applyLayer<3>(network, even, odd);
  applyLayer<4>(network, odd, even);
}

}  // namespace gazewright::inline core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::inline core {
namespace {

HWY_EXPORT(applyLayers);

}  // namespace

std::span<const float> FixationClassifier::computeLogOdds(const PlanarBuffer& features) {
  if (features.getLength() <= 2 * kReceptiveRadius) return {};
  HWY_DYNAMIC_DISPATCH(applyLayers)(*network_, features, activations_[0], activations_[1]);
  return {activations_[0][0], activations_[0].getLength()};
}

nn::Network FixationClassifier::makeNetwork() {
  static_assert(BinFeatures::kFeatureCount == nn::kChannelBlock);
  nn::Network network(BinFeatures::kFeatureCount, kLayers);
  network.has_single_precision = true;
  return network;
}

const nn::Network& FixationClassifier::getBuiltinNetwork() {
  static const nn::Network network = nn::loadBuiltinWeights(makeNetwork(), "fixation_classifier.f32");
  return network;
}

}  // namespace gazewright::inline core
#endif
