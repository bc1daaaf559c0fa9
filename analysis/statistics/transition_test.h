#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/aoi/visits.h"
#include "core/base/progress.h"
#include "core/base/random.h"

namespace gazewright::analysis {

// One scanpath's visits, and the states of its image at the tested level.
struct VisitSequence {
  std::span<const Visit> visits;
  const States* states = nullptr;
};

struct TransitionTest {
  std::string from;
  std::string to;
  std::size_t count = 0;
  double expected_count = 0;  // The mean count over the permutations.
  double p_value = 1;         // One-sided: P(permuted count >= `count`).
  double p_adjusted = 1;
};

inline constexpr std::size_t kPermutationCount = 999;

// Tests which transitions, summed over `sequences`, are more frequent than chance. The null distribution is uniform
// over the orders of each scanpath's visits in which no object follows itself; visits are mapped to states afterwards.
// `p_adjusted` controls the family-wise error rate over all pairs of states (Westfall and Young's maximum statistic).
// Returns the observed pairs, sorted by name.
[[nodiscard]] std::vector<TransitionTest> testTransitions(std::span<const VisitSequence> sequences, Random random,
                                                          const Progress& progress = {});

}  // namespace gazewright::analysis
