#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/statistics/factorial_design.h"

namespace gazewright::analysis {

// A random intercept for each combination of a unit and the levels of `factors`: (1 | subject:task) in lme4's notation.
struct RandomTerm {
  SamplingUnit unit = SamplingUnit::Subject;
  FactorSet factors = 0;
  std::vector<int> group_by_trial;
  int group_count = 0;
};

// With fewer degrees of freedom among the units, singular fits raise the false positive rate above 7%.
inline constexpr std::size_t kMinUnitDf = 3;

// Throws Error if `design` has too few subjects, or too few images for a factor that varies between images.
void requireEnoughUnits(const FactorialDesign& design);

// Returns a term for subjects and for images, and for their combinations with each set of factors that vary within
// them. Omits a term that the data cannot identify: one with a single unit, with one trial per group, or with the
// groups of an earlier term.
[[nodiscard]] std::vector<RandomTerm> selectRandomTerms(const FactorialDesign& design);

// Returns the denominator degrees of freedom that `effect` has in the analysis of variance of a balanced design: the
// minimum over the error terms, among `terms` and the residual, that apply to it.
[[nodiscard]] double computeDesignDf(const FactorialDesign& design, std::span<const RandomTerm> terms,
                                     FactorSet effect);

}  // namespace gazewright::analysis
