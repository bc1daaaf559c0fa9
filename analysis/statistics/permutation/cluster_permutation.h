#pragma once

#include <cstddef>
#include <vector>

#include "analysis/statistics/permutation/row_features.h"

namespace gazewright::analysis {

struct Cluster {
  std::vector<std::size_t> feature_indices;  // In ascending order.
  // The sum of F, or for two levels of t, which is positive where the first level has the higher values.
  double mass = 0;
  double p_value = 1;  // Against the largest absolute mass of each permutation.
};

// The cluster-mass permutation test of Maris and Oostenveld (2007). The features form a grid in row-major order, with
// `grid_width` columns and 4-connectivity. A cluster is a connected set of features with p < kSignificanceLevel in a
// one-way analysis of variance, or for two levels in a two-sided t test and of one sign.
// Returns every cluster, in descending order of absolute mass.
[[nodiscard]] std::vector<Cluster> testClusters(const PermutationPlan& plan, const TrialFeatures& features,
                                                std::size_t grid_width, const PermutationOptions& options,
                                                const Progress& progress = {});

}  // namespace gazewright::analysis
