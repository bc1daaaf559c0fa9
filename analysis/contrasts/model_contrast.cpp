// Contrasts of one number per trial, and of d' and the criterion.

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/contrasts/contrast_kinds.h"
#include "analysis/contrasts/contrast_text.h"
#include "analysis/statistics/mixed_model/random_terms.h"
#include "analysis/statistics/signal_detection.h"
#include "analysis/tables/table_format.h"
#include "analysis/tables/trial_measures.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"
#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

// A group holds the levels of the last factor.
std::vector<MeanGroup> groupCellMeans(const FactorialDesign& design, const ModelDetails& details) {
  std::vector<std::map<std::size_t, RunningStatistics>> subject_statistics(design.getCellCount());
  for (const auto& [trial, value] : std::views::zip(design.getTrials(), details.values))
    subject_statistics[trial.cell_index][trial.subject_index].add(value);
  const auto to_measure = [&](double value) {
    return details.model.family == ModelFamily::Logistic ? 1 / (1 + std::exp(-value)) : value;
  };
  const FactorSet group_factors = design.getAllFactors() >> 1;
  std::vector<MeanGroup> groups(design.countMarginalCells(group_factors));
  for (std::size_t cell = 0; cell < design.getCellCount(); ++cell) {
    const ModelEstimate& estimate = details.model.cell_means[cell];
    const std::size_t group_index = design.getMarginalIndex(cell, group_factors);
    groups[group_index].label = design.formatCell(group_index, group_factors, true);
    ConditionMean& condition = groups[group_index].conditions.emplace_back(
        design.getFactors().back().levels[design.getLevelIndex(cell, design.getFactors().size() - 1)],
        to_measure(estimate.value), std::pair(to_measure(estimate.ci_low), to_measure(estimate.ci_high)));
    for (const auto& [subject, statistics] : subject_statistics[cell])
      condition.mean_by_subject[subject] = statistics.getMean().value_or(0);
  }
  return groups;
}

// `source_values` has an element for each trial from which the design of `result` was made.
void fitContrastModel(ContrastResult& result, const Column& column, std::span<const double> source_values,
                      ModelFamily family, const Progress& progress) {
  const FactorialDesign& design = result.design.factorial;
  ModelDetails details{column};
  details.values.reserve(design.getTrials().size());
  for (const std::size_t index : result.design.source_indices) details.values.push_back(source_values[index]);
  details.model = fitMixedModel(design, details.values, family, progress);
  result.mean_groups = groupCellMeans(design, details);
  std::vector<std::string> singular_terms;
  for (const VarianceComponent& component : details.model.components) {
    if (component.sd == 0) singular_terms.push_back(formatRandomTerm(design, component));
  }
  if (!singular_terms.empty()) {
    result.warnings.push_back(std::format("The fit is singular: the variance of {} is estimated as 0.",
                                          joinText(singular_terms, " and of ")));
  }
  result.details = std::move(details);
}

struct DetectionTrials {
  std::vector<NamedTrial> trials;
  std::vector<Detection> detections;

  [[nodiscard]] bool isSignal(std::size_t index) const {
    return detections[index] == Detection::Hit || detections[index] == Detection::Miss;
  }
};

DetectionTrials collectDetectionTrials(const Analysis& analysis, const ContrastSpec& spec) {
  std::vector<SelectedViewing> viewings;
  DetectionTrials result;
  std::set<std::pair<const Session*, std::size_t>> scored_trials;
  for (const SelectedViewing& viewing : analysis.getSelection().listViewings()) {
    const std::size_t trial_index = viewing.getViewing().trial_index;
    if (!scored_trials.emplace(&viewing.getSession(), trial_index).second) continue;
    const auto detection = scoreResponse(analysis.getStudy(), viewing.getSession(), trial_index).score.detection;
    if (!detection) continue;
    viewings.push_back(viewing);
    result.detections.push_back(*detection);
  }
  result.trials = nameTrials(analysis.getStudy(), spec.variables, viewings);
  return result;
}

// Returns whether no level of the factor has both signal and noise trials, as for the kind of a change.
bool isSignalFactor(const DetectionTrials& data, std::size_t factor) {
  std::map<std::string, bool> is_signal_by_level;
  for (std::size_t index = 0; index < data.trials.size(); ++index) {
    const auto entry = is_signal_by_level.try_emplace(data.trials[index].levels[factor], data.isSignal(index)).first;
    if (entry->second != data.isSignal(index) && !entry->first.empty()) return false;
  }
  return true;
}

// Returns the counts of each subject and cell that has signal trials. The levels of `signal_factors` share their noise
// trials.
auto countDetections(const DetectionTrials& data, std::span<const std::size_t> signal_factors) {
  using SubjectCell = std::pair<std::string, std::vector<std::string>>;
  const auto make_noise_key = [&](SubjectCell key) {
    for (const std::size_t factor : signal_factors) key.second[factor].clear();
    return key;
  };
  std::map<SubjectCell, DetectionCounts> counts;
  std::map<SubjectCell, DetectionCounts> noise_counts;
  for (std::size_t index = 0; index < data.trials.size(); ++index) {
    const SubjectCell key(data.trials[index].subject, data.trials[index].levels);
    if (data.isSignal(index)) {
      ++counts[key].signal_count;
      counts[key].hit_count += data.detections[index] == Detection::Hit ? 1 : 0;
    } else {
      DetectionCounts& noise = noise_counts[make_noise_key(key)];
      ++noise.noise_count;
      noise.false_alarm_count += data.detections[index] == Detection::FalseAlarm ? 1 : 0;
    }
  }
  for (auto& [key, cell_counts] : counts) {
    const DetectionCounts& noise = noise_counts[make_noise_key(key)];
    cell_counts.noise_count = noise.noise_count;
    cell_counts.false_alarm_count = noise.false_alarm_count;
  }
  return counts;
}

}  // namespace

ContrastResult contrastTrialMeasure(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const TrialMeasure measure = computeTrialMeasure(analysis, spec.measure, spec.options.aoi);
  ContrastResult result = startContrast(
      analysis, spec,
      measure.trials | std::views::transform(&TrialMeasure::Trial::viewing) | std::ranges::to<std::vector>());
  const std::string aoi_suffix = measure.aoi_label.empty() ? "" : " on " + measure.aoi_label;
  result.measure_label = measure.column.label + aoi_suffix;
  result.value_label = (measure.is_binary ? "proportion " : "") + formatColumnTitle(measure.column) + aoi_suffix;
  result.warnings = measure.warnings;
  fitContrastModel(result, measure.column,
                   measure.trials | std::views::transform(&TrialMeasure::Trial::value) | std::ranges::to<std::vector>(),
                   measure.is_binary ? ModelFamily::Logistic : ModelFamily::Linear, progress);
  if (result.design.images.size() <= kMinUnitDf) {
    result.warnings.push_back(std::format("With {}, the result does not generalise to other images.",
                                          formatCount(result.design.images.size(), "image")));
  }
  return result;
}

ContrastResult contrastDetection(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const DetectionTrials data = collectDetectionTrials(analysis, spec);
  std::vector<std::size_t> signal_factors;
  for (std::size_t factor = 0; factor < spec.variables.size(); ++factor) {
    if (isSignalFactor(data, factor)) signal_factors.push_back(factor);
  }
  const bool is_d_prime = spec.getKind() == ContrastKind::DPrime;
  std::vector<NamedTrial> cells;
  std::vector<double> values;
  std::size_t incomplete_count = 0;
  for (const auto& [key, counts] : countDetections(data, signal_factors)) {
    if (counts.noise_count == 0) {
      ++incomplete_count;
      continue;
    }
    const DetectionIndices indices = computeDetectionIndices(counts);
    cells.push_back({key.first, "", key.second});
    values.push_back(is_d_prime ? indices.d_prime : indices.criterion);
  }
  if (cells.empty()) {
    throw Error("too few trials: {} needs scored responses to trials with and without a signal, from the same subject",
                spec.measure);
  }
  ContrastResult result{spec, makeTrialDesign(spec.variables, cells)};
  result.measure_label = result.value_label = is_d_prime ? "sensitivity d′" : "criterion c";
  for (const std::size_t factor : signal_factors) {
    result.warnings.push_back(std::format(
        "Only signal trials differ in {}, so its conditions share their false alarms.", spec.variables[factor]));
  }
  if (incomplete_count > 0) {
    result.warnings.push_back(std::format("Left out for lack of trials without a signal: {} of single subjects.",
                                          formatCount(incomplete_count, "condition")));
  }
  fitContrastModel(result, Column(spec.measure), values, ModelFamily::Linear, progress);
  return result;
}

}  // namespace gazewright::analysis
