#include "analysis/contrasts/contrast.h"

#include <algorithm>
#include <format>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/contrasts/contrast_kinds.h"
#include "analysis/contrasts/contrast_text.h"
#include "analysis/selection/variable_lookup.h"
#include "core/base/text.h"
#include "core/geometry/rescale.h"

namespace gazewright::analysis {
namespace {

ContrastResult runContrastKind(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  using enum ContrastKind;
  switch (spec.getKind()) {
    case DPrime:
    case Criterion:
      return contrastDetection(analysis, spec, progress);
    case Transitions:
      return contrastTransitions(analysis, spec, progress);
    case Looks:
    case Pupil:
      return contrastTimeCourses(analysis, spec, progress);
    case HeatMap:
      return contrastHeatMaps(analysis, spec, progress);
    case Similarity:
      return contrastSimilarity(analysis, spec, progress);
    case TrialMeasure:
      break;
  }
  return contrastTrialMeasure(analysis, spec, progress);
}

std::vector<PermutationResult> listPermutationTests(const FactorialDesign& design, bool is_pairwise) {
  std::vector<PermutationResult> tests;
  for (const FactorSet effect : design.listEffects()) tests.push_back({effect});
  for (std::size_t factor = 0; is_pairwise && factor < design.getFactors().size(); ++factor) {
    const std::size_t level_count = design.getFactors()[factor].levels.size();
    for (std::size_t first = 0; level_count > 2 && first < level_count; ++first) {
      for (std::size_t second = first + 1; second < level_count; ++second)
        tests.push_back({makeFactorSet(factor), LevelPair(first, second)});
    }
  }
  return tests;
}

void applyBonferroniCorrection(PermutationResult& test, std::size_t level_count) {
  const auto correct = [pair_count = static_cast<double>(level_count * (level_count - 1)) / 2](auto& outcome) {
    outcome.p_value = std::min(1.0, outcome.p_value * pair_count);
  };
  if (test.overall) correct(*test.overall);
  std::ranges::for_each(test.cells, correct);
  std::ranges::for_each(test.clusters, correct);
}

}  // namespace

ContrastResult runOnSelection(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  ContrastResult result = runContrastKind(analysis, spec, progress);
  result.is_simulated = analysis.getSelection().countSimulatedSubjects() > 0;
  return result;
}

ContrastResult startContrast(const Analysis& analysis, const ContrastSpec& spec,
                             std::span<const SelectedViewing> viewings) {
  return {spec, makeTrialDesign(spec.variables, nameTrials(analysis.getStudy(), spec.variables, viewings))};
}

void runPermutationTests(ContrastResult& result, std::uint64_t seed, const PermutationRunner& run_test,
                         const Progress& progress) {
  const FactorialDesign& design = result.design.factorial;
  const std::vector<PermutationResult> tests = listPermutationTests(design, result.spec.is_pairwise);
  std::optional<std::string> first_failure;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    PermutationResult test = tests[index];
    try {
      const PermutationPlan plan = planPermutations(design, test.effect, test.level_pair);
      test.unit = plan.unit;
      test.unit_count = plan.unit_count;
      test.level_count = plan.level_count;
      run_test(plan, {result.spec.permutation_count, seed}, makeStepProgress(progress, index, tests.size()), test);
      if (test.level_pair) applyBonferroniCorrection(test, design.countMarginalCells(test.effect));
      result.permutation_tests.push_back(std::move(test));
    } catch (const Error& error) {
      if (!first_failure) first_failure = error.what();
      result.warnings.push_back(std::format("Not tested: {}. Cause: {}.", formatTestName(design, test), error.what()));
    }
  }
  if (result.permutation_tests.empty()) throw Error("{}", first_failure.value_or(""));
}

Scanpath rescaleScanpath(Scanpath path, Size from_px, Size to_px) {
  for (Fixation& fixation : path.fixations) fixation.position_px = rescalePoint(fixation.position_px, from_px, to_px);
  if (path.px_per_degree) *path.px_per_degree *= static_cast<double>(to_px.width) / from_px.width;
  return path;
}

ContrastResult runContrast(const Analysis& analysis, ContrastSpec spec, const Progress& progress) {
  spec.validate();
  const VariableLookup lookup(analysis.getStudy());
  for (std::string& name : spec.variables) name = lookup.requireVariable(name).name;
  for (const std::string& name : spec.variables) {
    if (std::ranges::count(spec.variables, name) > 1) throw Error("the variable {} is named twice", name);
  }
  const SelectionOptions& full_selection = analysis.getOptions().selection;
  const SelectionOptions selection = spec.scope.restrictSelection(full_selection);
  std::optional<Analysis> restricted_analysis;
  if (ContrastScope::fromSelection(selection) != ContrastScope::fromSelection(full_selection)) {
    // The pointer does not own the study, which `analysis` keeps alive.
    restricted_analysis.emplace(std::shared_ptr<const Study>(std::shared_ptr<void>(), &analysis.getStudy()),
                                AnalysisOptions{.selection = selection, .seed = analysis.getOptions().seed},
                                progress.makeSubrange(0, 0.1));
  }
  const Analysis& scoped_analysis = restricted_analysis ? *restricted_analysis : analysis;
  ContrastResult result = runOnAllTrials(scoped_analysis, spec, progress.makeSubrange(0.1, 1));
  if (result.design.missing_count > 0) {
    result.warnings.push_back(std::format("Left out for lack of a value of {}: {}.", joinText(spec.variables, " or "),
                                          formatCount(result.design.missing_count, "trial")));
  }
  return result;
}

}  // namespace gazewright::analysis
