#pragma once

#include "analysis/evaluation/conspicuity_scores.h"
#include "analysis/models/combination/weights.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// Privitera et al., Fig. 2. A large `scatter` is subsampled with a fixed seed.
[[nodiscard]] Figure makeDPrimeFigure(const analysis::DPrimeScatter& scatter);

// Privitera et al., Fig. 5, with one bar series for all images and one per image class.
[[nodiscard]] Figure makeWeightFigure(const analysis::CombinationWeights& weights);

}  // namespace gazewright::app
