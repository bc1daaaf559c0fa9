#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <utility>

#include "analysis/contrasts/contrast_kinds.h"
#include "analysis/metrics/metric.h"
#include "analysis/statistics/permutation/similarity_permutation.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

// Compares the scanpaths of the trials of a design.
class PairComparer {
 public:
  static constexpr double kMaxPairCount = 200'000;  // Beyond it, pairs are sampled without regard to their conditions.

  PairComparer(const Analysis& analysis, const TrialDesign& design, std::span<const SelectedViewing> viewings,
               const MetricPart& part)
      : analysis_(&analysis), design_(&design), viewings_(viewings), part_(&part) {}

  // Returns the pairs of trials that have the same `shared_unit`, and differ in the other unit. A distance is negated.
  [[nodiscard]] std::vector<TrialPair> comparePairs(SamplingUnit shared_unit, const Progress& progress) const {
    const std::vector<DesignTrial>& trials = design_->factorial.getTrials();
    std::vector<std::vector<std::size_t>> groups(design_->factorial.getUnitCount(shared_unit));
    for (std::size_t index = 0; index < trials.size(); ++index)
      groups[trials[index].getUnitIndex(shared_unit)].push_back(index);
    const bool is_ordered =
        shared_unit == SamplingUnit::Subject || part_->metric->kind == Metric::Kind::AsymmetricSimilarity;
    double pair_count = 0;
    for (const auto& group : groups)
      pair_count += static_cast<double>(group.size() * (group.size() - 1)) / (is_ordered ? 1 : 2);
    const auto compare_trial = [&](std::size_t first) {
      Random random = Random(analysis_->getOptions().seed).fork(first);
      std::vector<TrialPair> pairs;
      for (const std::size_t second : groups[trials[first].getUnitIndex(shared_unit)]) {
        const bool is_repetition = trials[first].subject_index == trials[second].subject_index &&
                                   trials[first].image_index == trials[second].image_index;
        if (is_repetition || (!is_ordered && second < first) || !random.sampleBernoulli(kMaxPairCount / pair_count))
          continue;
        if (const std::optional<double> value = compareTrials(first, second))
          pairs.push_back({first, second, part_->metric->kind == Metric::Kind::Distance ? -*value : *value});
      }
      return pairs;
    };
    return parallelMap(trials.size(), compare_trial, progress) | std::views::join | std::ranges::to<std::vector>();
  }

 private:
  // A second scanpath from another image is scaled to the first one's, and coded by its AOIs.
  [[nodiscard]] std::optional<double> compareTrials(std::size_t first_index, std::size_t second_index) const {
    const SelectedViewing& first = viewings_[design_->source_indices[first_index]];
    const SelectedViewing& second = viewings_[design_->source_indices[second_index]];
    const CodedImage& coded = analysis_->getImages()[first.image_index].coded;
    const auto compare_with = [&](const CodedPath& path) {
      return part_->metric->compare(*first.image, coded.getSubjectPaths()[first.scanpath_index], path)[part_->index];
    };
    if (first.image == second.image) return compare_with(coded.getSubjectPaths()[second.scanpath_index]);
    return compare_with(coded.encodeScanpath(
        rescaleScanpath(second.getScanpath(), second.image->stimulus->size_px, first.image->stimulus->size_px)));
  }

  const Analysis* analysis_;
  const TrialDesign* design_;
  std::span<const SelectedViewing> viewings_;
  const MetricPart* part_;
};

// Returns the metric's means within and between the levels of `factor`: over all `pairs`, and over each subject's.
MeanGroup summarisePairs(const FactorialDesign& design, std::size_t factor, std::span<const TrialPair> pairs,
                         bool is_distance) {
  std::array<RunningStatistics, 2> means;
  std::array<std::map<std::size_t, RunningStatistics>, 2> subject_means;
  for (const TrialPair& pair : pairs) {
    const DesignTrial& first = design.getTrials()[pair.first_trial_index];
    const DesignTrial& second = design.getTrials()[pair.second_trial_index];
    const std::size_t kind =
        design.getLevelIndex(first.cell_index, factor) == design.getLevelIndex(second.cell_index, factor) ? 0 : 1;
    const double value = is_distance ? -pair.similarity : pair.similarity;
    means[kind].add(value);
    subject_means[kind][first.subject_index].add(value);
    subject_means[kind][second.subject_index].add(value);
  }
  MeanGroup group{design.getFactors()[factor].name, {{"within conditions"}, {"between conditions"}}};
  for (std::size_t kind = 0; kind < means.size(); ++kind) {
    group.conditions[kind].mean = means[kind].getMean().value_or(0);
    for (const auto& [subject, statistics] : subject_means[kind])
      group.conditions[kind].mean_by_subject[subject] = statistics.getMean().value_or(0);
  }
  return group;
}

}  // namespace

ContrastResult contrastSimilarity(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const MetricPart& part = findByName(getAllMetricParts(), spec.measure, "the metric");
  const std::vector<SelectedViewing> viewings = analysis.getSelection().listViewings();
  ContrastResult result = startContrast(analysis, spec, viewings);
  result.measure_label = result.value_label = std::string(part.name);
  SimilarityDetails details{.is_distance = part.metric->kind == Metric::Kind::Distance};
  const PairComparer comparer(analysis, result.design, viewings, part);
  std::map<SamplingUnit, std::vector<TrialPair>> pairs_by_unit;
  const auto run_test = [&](const PermutationPlan& plan, const PermutationOptions& options,
                            const Progress& test_progress, PermutationResult& test) {
    if (plan.is_interaction) throw Error("similarity within and between conditions has no interaction");
    const SamplingUnit shared_unit = plan.unit == PermutationUnit::Images ? SamplingUnit::Subject : SamplingUnit::Image;
    if (!pairs_by_unit.contains(shared_unit))
      pairs_by_unit[shared_unit] = comparer.comparePairs(shared_unit, test_progress.makeSubrange(0, 0.7));
    const std::vector<TrialPair>& pairs = pairs_by_unit[shared_unit];
    test.overall = testSimilarity(plan, pairs, options, test_progress.makeSubrange(0.7, 1));
    details.pair_count = std::max(details.pair_count, pairs.size());
    if (!test.level_pair)
      result.mean_groups.push_back(
          summarisePairs(result.design.factorial, plan.factor_index, pairs, details.is_distance));
  };
  runPermutationTests(result, analysis.getOptions().seed, run_test, progress);
  result.details = details;
  return result;
}

}  // namespace gazewright::analysis
