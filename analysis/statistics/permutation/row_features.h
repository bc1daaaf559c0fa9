#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "analysis/statistics/permutation/permutation_plan.h"

namespace gazewright::analysis {

// The same features for every trial, such as the bins of a time course or the cells of a heat map.
struct TrialFeatures {
  std::size_t feature_count = 0;
  // Writes the finite `values` of a trial and their `weights`, which are both 0 on entry. A weight of 0 marks a missing
  // value. It is called from several threads, and up to twice per trial.
  std::function<void(std::size_t trial_index, std::span<float> values, std::span<float> weights)> read_trial;
};

// The features of each row of a plan, prepared for a one-way analysis of variance under many permutations.
// A row's value is the weighted mean of its trials, less the mean effect of the crossed units (images or subjects) of
// its level, and centred within its block.
class RowFeatures {
 public:
  static constexpr std::size_t kMaxValueCount = 100'000'000;  // Features times the rows and crossed units.

  // The result and the scratch memory of computeExplainedVariance().
  struct Workspace {
    std::vector<float> explained_fractions;  // Per feature, the sum of squares between levels over the total one.
    std::vector<float> level_sums;           // By level, then feature. For two levels, the sign gives the direction.
    std::vector<float> level_counts;
  };

  // `plan` must outlive this object.
  RowFeatures(const PermutationPlan& plan, const TrialFeatures& features, const Progress& progress);

  // Returns, per feature, the degrees of freedom of the total sum of squares. No permutation changes them.
  [[nodiscard]] const std::vector<int>& getTotalDfs() const { return total_dfs_; }
  void computeExplainedVariance(std::span<const std::size_t> level_by_row, Workspace& workspace) const;

 private:
  void standardiseFeatures();
  // Writes the sums of the rows of `matrix` by level. `totals` is their sum over all rows.
  void sumByLevel(std::span<const float> matrix, std::span<const float> totals,
                  std::span<const std::size_t> level_by_row, std::vector<float>& sums) const;

  const PermutationPlan* plan_;
  std::size_t feature_count_;
  std::vector<float> values_;    // By row, then feature. Each feature has a sum of squares of 1, or is all 0.
  std::vector<float> presence_;  // 1 for a value and 0 for a missing one. Empty if none is missing.
  std::vector<float> value_totals_;
  std::vector<float> presence_totals_;
  std::vector<int> total_dfs_;
};

}  // namespace gazewright::analysis
