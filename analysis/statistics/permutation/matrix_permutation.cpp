#include "analysis/statistics/permutation/matrix_permutation.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// The result points into `workspace`.
std::span<const float> computeCellStatistics(const RowFeatures& rows, std::span<const std::size_t> level_by_row,
                                             RowFeatures::Workspace& workspace) {
  rows.computeExplainedVariance(level_by_row, workspace);
  std::vector<float>& statistics = workspace.explained_fractions;
  for (std::size_t cell = 0; cell < statistics.size(); ++cell)
    statistics[cell] *= static_cast<float>(rows.getTotalDfs()[cell]);
  return statistics;
}

double sumCellStatistics(std::span<const float> statistics) {
  return std::accumulate(statistics.begin(), statistics.end(), 0.0);
}

double findMaxCellStatistic(std::span<const float> statistics) { return std::ranges::max(statistics); }

}  // namespace

MatrixTest testMatrices(const PermutationPlan& plan, const TrialFeatures& features, const PermutationOptions& options,
                        const Progress& progress) {
  if (features.feature_count == 0) throw Error("the matrices have no cell to test");
  const RowFeatures rows(plan, features, progress.makeSubrange(0, 0.2));
  const auto sample_null = [&](double (*reduce_cells)(std::span<const float>), const Progress& step_progress) {
    const auto make_statistic = [&]() -> PermutationStatistic {
      return [&, workspace = RowFeatures::Workspace()](std::span<const std::size_t> level_by_row) mutable {
        return reduce_cells(computeCellStatistics(rows, level_by_row, workspace));
      };
    };
    return NullDistribution(plan, options, make_statistic, step_progress);
  };
  RowFeatures::Workspace observed_workspace;
  const std::span<const float> observed = computeCellStatistics(rows, plan.level_by_row, observed_workspace);
  MatrixTest test{{sumCellStatistics(observed)}};
  test.overall.p_value =
      sample_null(sumCellStatistics, progress.makeSubrange(0.2, 0.6)).computePValue(test.overall.statistic);
  const NullDistribution maxima = sample_null(findMaxCellStatistic, progress.makeSubrange(0.6, 1));
  test.cells.reserve(observed.size());
  for (const float statistic : observed) test.cells.push_back({statistic, maxima.computePValue(statistic)});
  return test;
}

}  // namespace gazewright::analysis
