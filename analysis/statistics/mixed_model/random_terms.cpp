#include "analysis/statistics/mixed_model/random_terms.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

// Groups are numbered by first occurrence, so terms with equal groups have equal `group_by_trial`.
RandomTerm makeRandomTerm(const FactorialDesign& design, SamplingUnit unit, FactorSet factors) {
  constexpr int kUnnumbered = -1;
  RandomTerm term{unit, factors};
  const std::size_t cell_count = design.countMarginalCells(factors);
  std::vector<int> group_by_key(design.getUnitCount(unit) * cell_count, kUnnumbered);
  term.group_by_trial.reserve(design.getTrials().size());
  for (const DesignTrial& trial : design.getTrials()) {
    int& group =
        group_by_key[trial.getUnitIndex(unit) * cell_count + design.getMarginalIndex(trial.cell_index, factors)];
    if (group == kUnnumbered) group = term.group_count++;
    term.group_by_trial.push_back(group);
  }
  return term;
}

void requireTwoUnitsPerCell(const FactorialDesign& design, SamplingUnit unit, FactorSet factors) {
  const std::vector<std::size_t> counts = design.countUnitsPerCell(unit, factors);
  const auto smallest = std::ranges::min_element(counts);
  if (*smallest >= 2) return;
  throw Error("too few {0}s: {1} has 1 {0}, expected at least 2. The condition is confounded with that {0}",
              kSamplingUnitNames[unit], design.formatCell(smallest - counts.begin(), factors, true));
}

}  // namespace

void requireEnoughUnits(const FactorialDesign& design) {
  for (const SamplingUnit unit : kSamplingUnits) {
    const FactorSet between_factors = design.getBetweenFactors(unit);
    if (unit == SamplingUnit::Image && between_factors == 0) continue;
    requireTwoUnitsPerCell(design, unit, unit == SamplingUnit::Subject ? design.getAllFactors() : between_factors);
    const std::size_t min_count = design.countMarginalCells(between_factors) + kMinUnitDf;
    if (design.getUnitCount(unit) < min_count) {
      throw Error("too few {}s: {} with data, but a test of {} needs at least {}", kSamplingUnitNames[unit],
                  formatCount(design.getUnitCount(unit), kSamplingUnitNames[unit]),
                  design.formatEffect(design.getAllFactors()), min_count);
    }
  }
}

std::vector<RandomTerm> selectRandomTerms(const FactorialDesign& design) {
  std::vector<FactorSet> factor_sets = design.listEffects();
  factor_sets.insert(factor_sets.begin(), 0);
  std::vector<RandomTerm> terms;
  for (const FactorSet factors : factor_sets) {
    for (const SamplingUnit unit : kSamplingUnits) {
      if (design.getUnitCount(unit) < 2 || (factors & design.getBetweenFactors(unit)) != 0) continue;
      RandomTerm term = makeRandomTerm(design, unit, factors);
      if (term.group_count < std::ssize(design.getTrials()) &&
          !std::ranges::contains(terms, term.group_by_trial, &RandomTerm::group_by_trial))
        terms.push_back(std::move(term));
    }
  }
  return terms;
}

double computeDesignDf(const FactorialDesign& design, std::span<const RandomTerm> terms, FactorSet effect) {
  const auto count_df = [&](std::size_t count, FactorSet factors) {
    return static_cast<double>(count) - static_cast<double>(design.countMarginalCells(factors));
  };
  double min_df = count_df(design.getTrials().size(), design.getAllFactors());
  for (const RandomTerm& term : terms) {
    const FactorSet between_factors = design.getBetweenFactors(term.unit);
    if (term.factors != (effect & ~between_factors)) continue;
    double term_df = count_df(design.getUnitCount(term.unit), between_factors);
    for (std::size_t index = 0; index < design.getFactors().size(); ++index) {
      if (hasFactor(term.factors, index)) term_df *= static_cast<double>(design.getFactors()[index].levels.size() - 1);
    }
    min_df = std::min(min_df, term_df);
  }
  return std::max(min_df, 1.0);
}

}  // namespace gazewright::analysis
