#include "analysis/statistics/permutation/row_features.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

constexpr float kMissingFeature = std::numeric_limits<float>::quiet_NaN();

// A weighted mean for each feature.
class FeatureMeans {
 public:
  explicit FeatureMeans(std::size_t feature_count) : sums_(feature_count), weights_(feature_count) {}

  void addValues(std::span<const float> values, std::span<const float> weights) {
    for (std::size_t feature = 0; feature < sums_.size(); ++feature) {
      sums_[feature] += weights[feature] > 0 ? double{weights[feature]} * values[feature] : 0;
      weights_[feature] += weights[feature];
    }
  }
  // Gives equal weight to each of `values` that is not NaN.
  void addValues(std::span<const float> values) {
    for (std::size_t feature = 0; feature < sums_.size(); ++feature) {
      sums_[feature] += std::isnan(values[feature]) ? 0 : values[feature];
      weights_[feature] += std::isnan(values[feature]) ? 0 : 1;
    }
  }
  [[nodiscard]] double getWeight(std::size_t feature) const { return weights_[feature]; }
  // A feature without weight is NaN.
  [[nodiscard]] std::vector<float> computeMeans() const {
    std::vector<float> means(sums_.size());
    for (std::size_t feature = 0; feature < means.size(); ++feature)
      means[feature] = weights_[feature] > 0 ? static_cast<float>(sums_[feature] / weights_[feature]) : kMissingFeature;
    return means;
  }

 private:
  std::vector<double> sums_;
  std::vector<double> weights_;
};

using FeatureRows = std::vector<std::vector<float>>;

struct TrialBuffer {
  std::vector<float> values;
  std::vector<float> weights;

  void readTrial(const TrialFeatures& features, std::size_t trial_index) {
    values.assign(features.feature_count, 0);
    weights.assign(features.feature_count, 0);
    features.read_trial(trial_index, values, weights);
  }
};

void subtractFeatures(std::span<float> values, std::span<const float> subtrahends) {
  std::ranges::transform(values, subtrahends, values.begin(), std::minus());
}

FeatureRows computeCrossedMeans(const PermutationPlan& plan, const TrialFeatures& features, const Progress& progress) {
  std::vector<std::vector<std::size_t>> trials_by_unit(plan.crossed_count);
  for (const PermutationPlan::Trial& trial : std::views::join(plan.trials_by_row))
    trials_by_unit[trial.crossed_index].push_back(trial.index);
  const auto compute_means = [&](std::size_t unit) {
    FeatureMeans means(features.feature_count);
    for (TrialBuffer buffer; const std::size_t trial_index : trials_by_unit[unit]) {
      buffer.readTrial(features, trial_index);
      means.addValues(buffer.values, buffer.weights);
    }
    return means.computeMeans();
  };
  return parallelMap(plan.crossed_count, compute_means, progress);
}

std::vector<float> combineStrata(const PermutationPlan& plan, std::span<const FeatureMeans> strata,
                                 std::size_t feature_count) {
  if (plan.is_interaction) {
    std::vector<float> differences = strata[0].computeMeans();
    subtractFeatures(differences, strata[1].computeMeans());
    return differences;
  }
  FeatureMeans means(feature_count);
  for (const FeatureMeans& stratum : strata) means.addValues(stratum.computeMeans());
  return means.computeMeans();
}

// Replaces each of `rows` by the mean of the rows of its level.
void averageWithinLevels(const PermutationPlan& plan, FeatureRows& rows) {
  std::vector means(plan.level_count, FeatureMeans(rows.front().size()));
  for (std::size_t row = 0; row < rows.size(); ++row) means[plan.level_by_row[row]].addValues(rows[row]);
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = means[plan.level_by_row[row]].computeMeans();
}

// A missing value is NaN.
FeatureRows computeRowValues(const PermutationPlan& plan, const TrialFeatures& features, const Progress& progress) {
  const bool has_baselines = plan.crossed_count > 1;
  const FeatureRows crossed_means =
      has_baselines ? computeCrossedMeans(plan, features, progress.makeSubrange(0, 0.5)) : FeatureRows();
  FeatureRows rows(plan.trials_by_row.size());
  FeatureRows baselines(rows.size());  // What each row would be if every trial equalled its crossed unit's mean.
  const auto compute_row = [&](std::size_t row) {
    std::vector value_strata(plan.stratum_count, FeatureMeans(features.feature_count));
    std::vector baseline_strata = value_strata;
    for (TrialBuffer buffer; const PermutationPlan::Trial& trial : plan.trials_by_row[row]) {
      buffer.readTrial(features, trial.index);
      value_strata[trial.stratum_index].addValues(buffer.values, buffer.weights);
      if (has_baselines)
        baseline_strata[trial.stratum_index].addValues(crossed_means[trial.crossed_index], buffer.weights);
    }
    rows[row] = combineStrata(plan, value_strata, features.feature_count);
    if (has_baselines) baselines[row] = combineStrata(plan, baseline_strata, features.feature_count);
  };
  parallelFor(rows.size(), compute_row, progress.makeSubrange(0.5, 1));
  if (!has_baselines) return rows;
  // Subtracting each row's own baseline would remove error variance from the permutations of a counterbalanced design,
  // but not from its observed levels, and so reject too often. Only the bias between the levels is removed.
  averageWithinLevels(plan, baselines);
  for (std::size_t row = 0; row < rows.size(); ++row) subtractFeatures(rows[row], baselines[row]);
  return rows;
}

}  // namespace

RowFeatures::RowFeatures(const PermutationPlan& plan, const TrialFeatures& features, const Progress& progress)
    : plan_(&plan), feature_count_(features.feature_count) {
  const std::size_t row_count = plan.trials_by_row.size();
  if ((row_count + plan.crossed_count) * feature_count_ > kMaxValueCount) {
    throw Error("the test has {} values for each of {} units, expected at most {} in all", feature_count_,
                row_count + plan.crossed_count, kMaxValueCount);
  }
  const FeatureRows rows = computeRowValues(plan, features, progress);
  values_.resize(row_count * feature_count_);
  presence_.resize(values_.size());
  total_dfs_.resize(feature_count_);
  for (const std::vector<std::size_t>& block_rows : plan.rows_by_block) {
    FeatureMeans block(feature_count_);
    for (const std::size_t row : block_rows) block.addValues(rows[row]);
    const std::vector<float> block_means = block.computeMeans();
    for (const std::size_t row : block_rows) {
      for (std::size_t feature = 0; feature < feature_count_; ++feature) {
        if (std::isnan(rows[row][feature]) || block.getWeight(feature) < 2) continue;
        values_[row * feature_count_ + feature] = rows[row][feature] - block_means[feature];
        presence_[row * feature_count_ + feature] = 1;
      }
    }
    for (std::size_t feature = 0; feature < feature_count_; ++feature)
      total_dfs_[feature] += std::max(0, static_cast<int>(block.getWeight(feature)) - 1);
  }
  standardiseFeatures();
  if (!std::ranges::contains(presence_, 0.0F)) presence_.clear();
}

void RowFeatures::standardiseFeatures() {
  std::vector<double> sums_of_squares(feature_count_);
  for (std::size_t start = 0; start < values_.size(); start += feature_count_) {
    for (std::size_t feature = 0; feature < feature_count_; ++feature)
      sums_of_squares[feature] += double{values_[start + feature]} * values_[start + feature];
  }
  value_totals_.resize(feature_count_);
  presence_totals_.resize(feature_count_);
  for (std::size_t start = 0; start < values_.size(); start += feature_count_) {
    for (std::size_t feature = 0; feature < feature_count_; ++feature) {
      float& value = values_[start + feature];
      value = sums_of_squares[feature] > 0 ? static_cast<float>(value / std::sqrt(sums_of_squares[feature])) : 0;
      value_totals_[feature] += value;
      presence_totals_[feature] += presence_[start + feature];
    }
  }
}

void RowFeatures::sumByLevel(std::span<const float> matrix, std::span<const float> totals,
                             std::span<const std::size_t> level_by_row, std::vector<float>& sums) const {
  const std::size_t last_level = plan_->level_count - 1;
  const auto get_level_sums = [&](std::size_t level) {
    return std::span(sums).subspan(level * feature_count_, feature_count_);
  };
  sums.assign(plan_->level_count * feature_count_, 0);
  for (std::size_t row = 0; row < level_by_row.size(); ++row) {
    if (level_by_row[row] == last_level) continue;
    float* level_sums = &sums[level_by_row[row] * feature_count_];
    const float* row_values = &matrix[row * feature_count_];
    for (std::size_t feature = 0; feature < feature_count_; ++feature) level_sums[feature] += row_values[feature];
  }
  std::ranges::copy(totals, get_level_sums(last_level).begin());
  for (std::size_t level = 0; level < last_level; ++level)
    subtractFeatures(get_level_sums(last_level), get_level_sums(level));
}

void RowFeatures::computeExplainedVariance(std::span<const std::size_t> level_by_row, Workspace& workspace) const {
  sumByLevel(values_, value_totals_, level_by_row, workspace.level_sums);
  if (!presence_.empty()) sumByLevel(presence_, presence_totals_, level_by_row, workspace.level_counts);
  workspace.explained_fractions.assign(feature_count_, 0);
  float* fractions = workspace.explained_fractions.data();
  for (std::size_t level = 0; level < plan_->level_count; ++level) {
    const float* sums = &workspace.level_sums[level * feature_count_];
    if (presence_.empty()) {
      const float inverse_count = 1 / static_cast<float>(std::ranges::count(level_by_row, level));
      for (std::size_t feature = 0; feature < feature_count_; ++feature)
        fractions[feature] += sums[feature] * sums[feature] * inverse_count;
    } else {
      const float* counts = &workspace.level_counts[level * feature_count_];
      for (std::size_t feature = 0; feature < feature_count_; ++feature)
        fractions[feature] += sums[feature] * sums[feature] / std::max(counts[feature], 1.0F);
    }
  }
}

}  // namespace gazewright::analysis
