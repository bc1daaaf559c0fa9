#pragma once

#include <cstddef>
#include <span>

#include "analysis/statistics/permutation/matrix_permutation.h"

namespace gazewright::analysis {

// The similarity of two trials of one crossed unit: of one image, or of one subject if images are exchanged.
struct TrialPair {
  std::size_t first_trial_index = 0;
  std::size_t second_trial_index = 0;
  double similarity = 0;
};

// Tests, one-sided, whether `pairs` of the same level are more similar than those of different levels. The statistic is
// the difference of their means, after subtracting each crossed unit's mean. Pairs of one exchanged unit, or with a
// trial that is not in `plan`, are ignored. Throws Error unless there are pairs of both kinds.
[[nodiscard]] PermutationTest testSimilarity(const PermutationPlan& plan, std::span<const TrialPair> pairs,
                                             const PermutationOptions& options, const Progress& progress = {});

}  // namespace gazewright::analysis
