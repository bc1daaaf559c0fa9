#pragma once

#include <vector>

#include "analysis/statistics/permutation/row_features.h"

namespace gazewright::analysis {

struct PermutationTest {
  double statistic = 0;
  double p_value = 1;
};

struct MatrixTest {
  PermutationTest overall;             // Of the sum of the cells' statistics.
  std::vector<PermutationTest> cells;  // Corrected by the maximum statistic (Westfall and Young 1993).
};

// Tests whether the levels differ in `features`, which have no adjacency, such as the cells of a transition matrix.
// A cell's statistic is its sum of squares between levels over its total variance. That is bounded, so a cell that few
// units have cannot dominate, and it is about χ² with one degree of freedom fewer than there are levels.
[[nodiscard]] MatrixTest testMatrices(const PermutationPlan& plan, const TrialFeatures& features,
                                      const PermutationOptions& options, const Progress& progress = {});

}  // namespace gazewright::analysis
