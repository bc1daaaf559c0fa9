#pragma once

#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"

namespace gazewright::analysis {

struct HeatMapOptions {
  Density::Weight weight = Density::Weight::Duration;
  double sigma_deg = Density::kDefaultSigmaDeg;
};

// Returns the pooled density of `viewers`, or the model's map if the only viewer is a model, in percent of gaze per
// square degree. Throws if the image's pixels per degree are unknown.
[[nodiscard]] Density computeGazeDensity(const Analysis& analysis, std::size_t image_index,
                                         std::span<const std::string> viewers, const HeatMapOptions& options = {});

}  // namespace gazewright::analysis
