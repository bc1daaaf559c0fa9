#include "analysis/statistics/permutation/similarity_permutation.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <vector>

#include "core/base/descriptive_statistics.h"
#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// The sum over all pairs of trials of two rows.
struct RowPairSum {
  std::size_t first_row = 0;
  std::size_t second_row = 0;
  double sum = 0;
  double count = 0;
};

std::vector<RowPairSum> sumByRowPair(const PermutationPlan& plan, std::span<const TrialPair> pairs) {
  struct TrialPosition {
    std::size_t row = 0;
    std::size_t exchanged_unit = 0;
    std::size_t crossed_unit = 0;
  };
  std::unordered_map<std::size_t, TrialPosition> positions;
  for (std::size_t block = 0; block < plan.rows_by_block.size(); ++block) {
    for (const std::size_t row : plan.rows_by_block[block]) {
      const std::size_t unit = plan.unit == PermutationUnit::ConditionsWithinSubjects ? block : row;
      for (const auto& trial : plan.trials_by_row[row]) positions[trial.index] = {row, unit, trial.crossed_index};
    }
  }
  const auto for_each_pair = [&](const auto& visit) {
    for (const TrialPair& pair : pairs) {
      const auto first = positions.find(pair.first_trial_index);
      const auto second = positions.find(pair.second_trial_index);
      if (first != positions.end() && second != positions.end() &&
          first->second.exchanged_unit != second->second.exchanged_unit)
        visit(first->second, second->second, pair.similarity);
    }
  };
  std::unordered_map<std::size_t, RunningStatistics> crossed_means;
  for_each_pair([&](const TrialPosition& first, const TrialPosition&, double similarity) {
    crossed_means[first.crossed_unit].add(similarity);
  });
  std::map<std::pair<std::size_t, std::size_t>, RowPairSum> sums;
  for_each_pair([&](const TrialPosition& first, const TrialPosition& second, double similarity) {
    RowPairSum& entry = sums.try_emplace(std::minmax(first.row, second.row), first.row, second.row).first->second;
    entry.sum += similarity - crossed_means[first.crossed_unit].getMean().value_or(0);
    ++entry.count;
  });
  return std::views::values(sums) | std::ranges::to<std::vector>();
}

// Returns nullopt if either kind of pair is absent.
std::optional<double> computeSimilarityDifference(std::span<const RowPairSum> row_pairs,
                                                  std::span<const std::size_t> level_by_row) {
  RowPairSum all;
  RowPairSum within;
  for (const RowPairSum& pair : row_pairs) {
    const double weight = level_by_row[pair.first_row] == level_by_row[pair.second_row] ? 1 : 0;
    all.sum += pair.sum;
    all.count += pair.count;
    within.sum += weight * pair.sum;
    within.count += weight * pair.count;
  }
  if (within.count == 0 || within.count == all.count) return std::nullopt;
  return within.sum / within.count - (all.sum - within.sum) / (all.count - within.count);
}

}  // namespace

PermutationTest testSimilarity(const PermutationPlan& plan, std::span<const TrialPair> pairs,
                               const PermutationOptions& options, const Progress& progress) {
  const std::vector<RowPairSum> row_pairs = sumByRowPair(plan, pairs);
  const std::optional<double> observed = computeSimilarityDifference(row_pairs, plan.level_by_row);
  if (!observed)
    throw Error(
        "too few scanpaths: the metric has no value for a pair within a condition, or for one between conditions");
  const auto make_statistic = [&]() -> PermutationStatistic {
    return [&](std::span<const std::size_t> level_by_row) {
      return computeSimilarityDifference(row_pairs, level_by_row).value_or(0);
    };
  };
  return {*observed, NullDistribution(plan, options, make_statistic, progress).computePValue(*observed)};
}

}  // namespace gazewright::analysis
