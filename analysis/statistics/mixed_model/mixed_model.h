#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/statistics/factorial_design.h"
#include "core/base/progress.h"

namespace gazewright::analysis {

enum class ModelFamily { Linear, Logistic };

// A linear combination of cell means. For the logistic model, it is in log odds.
struct ModelEstimate {
  double value = 0;
  double standard_error = 0;
  double df = 0;
  double ci_low = 0;  // The 95% t interval.
  double ci_high = 0;
};

// A type III Wald test.
struct EffectTest {
  FactorSet effect = 0;
  double f = 0;
  double numerator_df = 0;
  double denominator_df = 0;
  double p_value = 1;
};

// The difference between two marginal cells of `effect` that differ in one factor, with equal weights over the factors
// outside `effect`. The comparisons of one effect are a family: `p_value` is corrected by Holm's method, and the
// interval by Bonferroni's.
struct PairwiseComparison {
  FactorSet effect = 0;
  std::size_t first_index = 0;
  std::size_t second_index = 0;
  ModelEstimate difference;  // First minus second.
  double p_value = 1;
};

struct VarianceComponent {
  SamplingUnit unit = SamplingUnit::Subject;
  FactorSet factors = 0;
  std::size_t group_count = 0;
  double sd = 0;  // Exactly 0 makes the fit singular.
};

struct MixedModel {
  ModelFamily family = ModelFamily::Linear;
  std::vector<VarianceComponent> components;
  std::optional<double> residual_sd;  // nullopt for the logistic model.
  double deviance = 0;                // For the linear model, the REML criterion.
  std::vector<EffectTest> effects;    // In the order of FactorialDesign::listEffects().
  std::vector<ModelEstimate> cell_means;
  std::vector<PairwiseComparison> comparisons;
};

// Fits `values`, one per trial of `design`, with all effects of its factors and the terms of selectRandomTerms().
// Throws Error if there are too few units or the fit fails.
[[nodiscard]] MixedModel fitMixedModel(const FactorialDesign& design, std::span<const double> values,
                                       ModelFamily family, const Progress& progress = {});

}  // namespace gazewright::analysis
