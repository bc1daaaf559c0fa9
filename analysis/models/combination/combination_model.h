#pragma once

#include "analysis/models/common/conspicuity/map_names.h"
#include "analysis/models/common/conspicuity/selector.h"
#include "analysis/models/common/model.h"

namespace gazewright::analysis {

class ConspicuityMaps;

// The methods for fitting an image class: the paper's A**, and two direct fits. Each name is also a model option.
enum class ClassFitMethod { KMeans, DPrime, LeastSquares };
inline constexpr std::size_t kFitMethodCount = 3;
inline constexpr EnumNames<ClassFitMethod, kFitMethodCount> kFitMethodNames{
    {"fit-k-means", "fit-d-prime", "fit-least-squares"}};
inline constexpr EnumNames<ClassFitMethod, kFitMethodCount> kFitMethodTitles{
    {"A** (k-means)", "direct fit (D')", "direct fit (least squares)"}};

inline constexpr std::string_view kCentrePriorOption = "centre-prior";

// Returns the weighted sum of `maps`. With `use_centre_prior`, multiplies it by a Gaussian scaled to the image size.
[[nodiscard]] SaliencyMap computeMixtureMap(const ConspicuityMaps& maps, const MapWeights& weights,
                                            bool use_centre_prior);
// Returns the table label of `selector`, including the centre prior if used.
[[nodiscard]] std::string formatSelectorLabel(Selector selector, bool use_centre_prior);

// Privitera et al. 4: predicts the peaks of a mixture of the 16 maps, using the study's or the built-in weights.
[[nodiscard]] std::unique_ptr<const Model> makeCombinationModel(const ModelContext& context);

inline constexpr std::array kCombinationOptions{kClusteringOption,        kCentrePriorOption,
                                                kBuiltinWeightsOption,    kFitMethodNames.names[0],
                                                kFitMethodNames.names[1], kFitMethodNames.names[2]};

}  // namespace gazewright::analysis
