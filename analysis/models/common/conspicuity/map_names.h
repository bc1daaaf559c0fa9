#pragma once

#include <array>
#include <string_view>

namespace gazewright::analysis {

struct MapName {
  std::string_view model;
  std::string_view title;
};

// In the paper's order.
inline constexpr std::array<MapName, 16> kMapNames{{{"ipa:1", "Gabor 0°"},
                                                    {"ipa:2", "Gabor 45°"},
                                                    {"ipa:3", "Gabor 90°"},
                                                    {"ipa:4", "Gabor 135°"},
                                                    {"ipa:5", "Orientation contrast"},
                                                    {"ipa:6", "Local entropy"},
                                                    {"ipa:7", "Laplacian of Gaussian"},
                                                    {"ipa:8", "Michelson contrast"},
                                                    {"ipa:9", "X-like mask"},
                                                    {"ipa:10", "Radial symmetry"},
                                                    {"ipa:11", "Quasi-receptive mask"},
                                                    {"ipa:12", "Low DCT band"},
                                                    {"ipa:13", "Middle DCT band"},
                                                    {"ipa:14", "High DCT band"},
                                                    {"ipa:15", "Red-green"},
                                                    {"ipa:16", "Yellow-blue"}}};
inline constexpr int kMapCount = kMapNames.size();

// A non-negative weight per map. Fitted weights sum to 1.
using MapWeights = std::array<double, kMapCount>;

[[nodiscard]] constexpr MapWeights makeSingleMapWeights(std::size_t map_index) {
  MapWeights weights{};
  weights[map_index] = 1;
  return weights;
}

[[nodiscard]] constexpr MapWeights makeEqualWeights() {
  MapWeights weights{};
  weights.fill(1.0 / kMapCount);
  return weights;
}

}  // namespace gazewright::analysis
