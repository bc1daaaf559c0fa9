#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/contrasts/contrast_kinds.h"
#include "analysis/evaluation/transitions.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

using TransitionCounts = std::map<TransitionDetails::MatrixCell, float>;

// Calls visit(cell_index, probability, outgoing_count) for each of `cells` whose source state `counts` ever leaves.
void forEachRowProbability(std::span<const TransitionDetails::MatrixCell> cells, const TransitionCounts& counts,
                           const auto& visit) {
  std::map<std::size_t, float> outgoing_counts;
  for (const auto& [cell, count] : counts) outgoing_counts[cell.first] += count;
  for (const auto& [from, outgoing_count] : outgoing_counts) {
    for (const auto& cell : std::ranges::equal_range(cells, from, {}, &TransitionDetails::MatrixCell::first)) {
      const auto found = counts.find(cell);
      visit(static_cast<std::size_t>(&cell - cells.data()), found == counts.end() ? 0 : found->second / outgoing_count,
            outgoing_count);
    }
  }
}

// Returns the counts of each trial of `design`, and sets the states and cells of `details`.
std::vector<TransitionCounts> countTrialTransitions(const Analysis& analysis, const TrialDesign& design,
                                                    std::span<const SelectedViewing> viewings, Level level,
                                                    TransitionDetails& details) {
  const auto for_each_path = [&](const auto& visit) {
    for (const std::size_t index : design.source_indices) {
      const CodedImage& coded = analysis.getImages()[viewings[index].image_index].coded;
      visit(coded.getSubjectPaths()[viewings[index].scanpath_index], analysis.getPooledStates(coded, level));
    }
  };
  TransitionMatrix pooled_matrix;
  for_each_path([&](const CodedPath& path, const States& states) { pooled_matrix.add(path, states); });
  details.states = pooled_matrix.getStateNames();
  std::map<std::string, std::size_t> index_by_state;
  for (const std::string& state : details.states) index_by_state.emplace(state, index_by_state.size());
  std::vector<TransitionCounts> trial_counts;
  std::set<TransitionDetails::MatrixCell> cells;
  for_each_path([&](const CodedPath& path, const States& states) {
    TransitionCounts& counts = trial_counts.emplace_back();
    forEachTransition(path.visits, states, [&](std::size_t from, std::size_t to) {
      ++counts[*cells.emplace(index_by_state[states.names[from]], index_by_state[states.names[to]]).first];
    });
  });
  details.cells.assign_range(cells);
  return trial_counts;
}

// Returns the indices of the few cells with the largest statistic in any test of an effect.
std::vector<std::size_t> findLargestDifferences(std::span<const PermutationResult> tests, std::size_t max_count) {
  std::vector<double> statistics(tests.front().cells.size());
  for (const PermutationResult& test : tests) {
    for (std::size_t cell = 0; !test.level_pair && cell < statistics.size(); ++cell)
      statistics[cell] = std::max(statistics[cell], test.cells[cell].statistic);
  }
  auto indices = std::views::iota(0UZ, statistics.size()) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(indices, std::greater(), [&](std::size_t cell) { return statistics[cell]; });
  indices.resize(std::min(indices.size(), max_count));
  return indices;
}

// Sets the matrices of `details`, and the mean groups of `result` to the cells that differ most.
void summariseTransitions(ContrastResult& result, std::span<const TransitionCounts> trial_counts,
                          TransitionDetails& details) {
  constexpr std::size_t kMaxShownMeanCount = 16;
  const FactorialDesign& design = result.design.factorial;
  const std::vector<std::size_t> shown_cells =
      findLargestDifferences(result.permutation_tests, std::max(1UZ, kMaxShownMeanCount / design.getCellCount()));
  for (const std::size_t cell : shown_cells) result.mean_groups.push_back({details.formatCell(cell)});
  std::vector<std::map<std::size_t, TransitionCounts>> subject_counts(design.getCellCount());
  for (const auto& [trial, counts] : std::views::zip(design.getTrials(), trial_counts)) {
    for (const auto& [cell, count] : counts) subject_counts[trial.cell_index][trial.subject_index][cell] += count;
  }
  const std::size_t state_count = details.states.size();
  for (std::size_t condition = 0; condition < design.getCellCount(); ++condition) {
    std::vector<RunningStatistics> means(details.cells.size());
    std::map<std::size_t, std::map<std::size_t, double>> shown_subject_means;
    for (const auto& [subject, counts] : subject_counts[condition]) {
      forEachRowProbability(details.cells, counts, [&](std::size_t cell, float probability, float /*count*/) {
        means[cell].add(probability);
        if (std::ranges::contains(shown_cells, cell)) shown_subject_means[cell][subject] = probability;
      });
    }
    LabelledMatrix& matrix = details.matrices.emplace_back("from", details.states, details.states);
    matrix.values.resize(state_count * state_count);
    for (const auto& [cell, mean] : std::views::zip(details.cells, means))
      matrix.values[cell.first * state_count + cell.second] = mean.getMean();
    for (auto&& [group, cell] : std::views::zip(result.mean_groups, shown_cells)) {
      group.conditions.push_back({design.formatCell(condition, design.getAllFactors()),
                                  means[cell].getMean().value_or(0), std::nullopt,
                                  std::move(shown_subject_means[cell])});
    }
  }
}

}  // namespace

ContrastResult contrastTransitions(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  constexpr std::size_t kMaxStateCount = 500;
  const std::vector<SelectedViewing> viewings = analysis.getSelection().listViewings();
  ContrastResult result = startContrast(analysis, spec, viewings);
  const std::string_view level_name = kLevelNames[spec.options.level];
  result.measure_label = std::format("the matrix of transitions by {}", level_name);
  result.value_label = "transition probability";
  TransitionDetails details;
  const std::vector<TransitionCounts> trial_counts =
      countTrialTransitions(analysis, result.design, viewings, spec.options.level, details);
  if (details.cells.empty()) throw Error("no trial has a transition between AOIs at the level {}", level_name);
  if (details.states.size() > kMaxStateCount) {
    throw Error("the level {} has {} states, expected at most {}. Choose the level class, or fewer images", level_name,
                details.states.size(), kMaxStateCount);
  }
  // Weighting by the outgoing count makes a unit's mean the row probability of its summed counts.
  const auto read_trial = [&](std::size_t trial_index, std::span<float> values, std::span<float> weights) {
    forEachRowProbability(details.cells, trial_counts[trial_index],
                          [&](std::size_t cell, float probability, float count) {
                            values[cell] = probability;
                            weights[cell] = count;
                          });
  };
  const auto run_test = [&](const PermutationPlan& plan, const PermutationOptions& options,
                            const Progress& test_progress, PermutationResult& test) {
    MatrixTest matrix_test = testMatrices(plan, {details.cells.size(), read_trial}, options, test_progress);
    test.overall = matrix_test.overall;
    test.cells = std::move(matrix_test.cells);
  };
  runPermutationTests(result, analysis.getOptions().seed, run_test, progress);
  summariseTransitions(result, trial_counts, details);
  result.details = std::move(details);
  return result;
}

}  // namespace gazewright::analysis
