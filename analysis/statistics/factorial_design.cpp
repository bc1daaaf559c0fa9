#include "analysis/statistics/factorial_design.h"

#include <algorithm>
#include <bit>
#include <format>
#include <optional>
#include <ranges>

#include "core/base/error.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

// Returns whether `get_value` is equal for all `trials` of each `unit`.
bool isConstantWithinUnits(const FactorialDesign& design, SamplingUnit unit, const auto& get_value) {
  std::vector<std::optional<std::size_t>> unit_values(design.getUnitCount(unit));
  return std::ranges::all_of(design.getTrials(), [&](const DesignTrial& trial) {
    const std::size_t value = get_value(trial);
    return std::exchange(unit_values[trial.getUnitIndex(unit)], value).value_or(value) == value;
  });
}

}  // namespace

FactorialDesign::FactorialDesign(std::vector<Factor> factors, std::vector<DesignTrial> trials)
    : factors_(std::move(factors)), trials_(std::move(trials)) {
  requireCrossedFactors();
  for (const SamplingUnit unit : kSamplingUnits) {
    std::size_t& unit_count = unit_counts_[std::to_underlying(unit)];
    for (const DesignTrial& trial : trials_) unit_count = std::max(unit_count, trial.getUnitIndex(unit) + 1);
    for (std::size_t index = 0; index < factors_.size(); ++index) {
      const auto get_level = [&](const DesignTrial& trial) { return getLevelIndex(trial.cell_index, index); };
      if (isConstantWithinUnits(*this, unit, get_level))
        between_factors_[std::to_underlying(unit)] |= makeFactorSet(index);
    }
  }
}

void FactorialDesign::requireCrossedFactors() const {
  if (factors_.empty() || factors_.size() > kMaxFactorCount)
    throw Error("the number of variables is {}, expected 1 to {}", factors_.size(), kMaxFactorCount);
  for (const Factor& factor : factors_) {
    if (factor.levels.size() < 2) {
      throw Error("too few conditions: {} has {} in the analysed trials, expected at least 2", factor.name,
                  formatCount(factor.levels.size(), "value"));
    }
  }
  if (getCellCount() > kMaxCellCount) {
    throw Error("{} has {} conditions, expected at most {}. Each distinct value of a variable is a condition",
                formatEffect(getAllFactors()), getCellCount(), kMaxCellCount);
  }
  std::vector<bool> has_trial(getCellCount());
  for (const DesignTrial& trial : trials_) has_trial.at(trial.cell_index) = true;
  if (const auto empty_cell = std::ranges::find(has_trial, false); empty_cell != has_trial.end()) {
    throw Error("confounded design: no trial has {}, so the effects of {} cannot be separated",
                formatCell(empty_cell - has_trial.begin(), getAllFactors(), true),
                formatEffect(getAllFactors(), " and "));
  }
}

std::vector<FactorSet> FactorialDesign::listEffects() const {
  auto effects = std::views::iota(FactorSet{1}, getAllFactors() + 1) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(effects, {}, [](FactorSet effect) { return std::popcount(effect); });
  return effects;
}

std::size_t FactorialDesign::countMarginalCells(FactorSet factors) const {
  std::size_t cell_count = 1;
  for (std::size_t index = 0; index < factors_.size(); ++index) {
    if (hasFactor(factors, index)) cell_count *= factors_[index].levels.size();
  }
  return cell_count;
}

std::size_t FactorialDesign::getMarginalIndex(std::size_t cell_index, FactorSet factors) const {
  std::size_t marginal_index = 0;
  std::size_t stride = 1;
  for (std::size_t index = factors_.size(); index-- > 0;) {
    const std::size_t level_count = factors_[index].levels.size();
    if (hasFactor(factors, index)) {
      marginal_index += stride * (cell_index % level_count);
      stride *= level_count;
    }
    cell_index /= level_count;
  }
  return marginal_index;
}

bool FactorialDesign::isNested(SamplingUnit unit) const {
  const SamplingUnit other_unit = unit == SamplingUnit::Subject ? SamplingUnit::Image : SamplingUnit::Subject;
  return isConstantWithinUnits(*this, unit, [&](const DesignTrial& trial) { return trial.getUnitIndex(other_unit); });
}

std::vector<std::size_t> FactorialDesign::countUnitsPerCell(SamplingUnit unit, FactorSet factors) const {
  std::vector<std::size_t> counts(countMarginalCells(factors));
  std::vector<bool> is_counted(counts.size() * getUnitCount(unit));
  for (const DesignTrial& trial : trials_) {
    const std::size_t marginal_index = getMarginalIndex(trial.cell_index, factors);
    const std::size_t key = trial.getUnitIndex(unit) * counts.size() + marginal_index;
    if (!is_counted[key]) ++counts[marginal_index];
    is_counted[key] = true;
  }
  return counts;
}

std::string FactorialDesign::formatEffect(FactorSet effect, std::string_view separator) const {
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < factors_.size(); ++index) {
    if (hasFactor(effect, index)) names.emplace_back(factors_[index].name);
  }
  return joinText(names, separator);
}

std::string FactorialDesign::formatCell(std::size_t marginal_index, FactorSet factors, bool with_names) const {
  std::vector<std::string> labels;
  for (std::size_t index = factors_.size(); index-- > 0;) {
    if (!hasFactor(factors, index)) continue;
    const auto& [name, levels] = factors_[index];
    labels.push_back((with_names ? name + " = " : "") + levels[marginal_index % levels.size()]);
    marginal_index /= levels.size();
  }
  return joinText(labels | std::views::reverse, ", ");
}

std::string FactorialDesign::formatFactorRole(std::size_t factor_index) const {
  const auto format_role = [&](SamplingUnit unit) {
    return std::format("{} {}s", hasFactor(getBetweenFactors(unit), factor_index) ? "between" : "within",
                       kSamplingUnitNames[unit]);
  };
  std::string text = std::format("{} varies {}", factors_[factor_index].name, format_role(SamplingUnit::Subject));
  if (getUnitCount(SamplingUnit::Image) > 1) text += " and " + format_role(SamplingUnit::Image);
  return text;
}

}  // namespace gazewright::analysis
