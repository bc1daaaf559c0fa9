#pragma once

#include "analysis/evaluation/analysis.h"
#include "analysis/models/common/conspicuity/map_scorer.h"

namespace gazewright::app {

// Returns the mixture that the model `combination` uses for `stimulus`. Throws Error if the weights file is corrupt.
[[nodiscard]] analysis::MapWeights loadFittedMixture(const Study& study, const Stimulus& stimulus);
// Returns A*, the mixture with the highest D' for one scanpath. Throws Error if D' is undefined.
[[nodiscard]] analysis::MapWeights fitScanpathMixture(const analysis::MapScorer& scorer, std::size_t scanpath_index);

}  // namespace gazewright::app
