#include "analysis/statistics/permutation/permutation_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <string>

#include "core/base/error.h"
#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

SamplingUnit getCarrier(PermutationUnit unit) {
  return unit == PermutationUnit::Images ? SamplingUnit::Image : SamplingUnit::Subject;
}

PermutationUnit choosePermutationUnit(const FactorialDesign& design, std::size_t factor_index) {
  const bool is_between_subjects = hasFactor(design.getBetweenFactors(SamplingUnit::Subject), factor_index);
  // Images that only one subject saw are part of that subject, and no units of their own.
  const bool is_between_images =
      hasFactor(design.getBetweenFactors(SamplingUnit::Image), factor_index) && !design.isNested(SamplingUnit::Image);
  if (is_between_subjects && is_between_images && !design.isNested(SamplingUnit::Subject)) {
    throw Error(
        "confounded design: each value of {} has its own subjects and its own images, so neither can be permuted",
        design.getFactors()[factor_index].name);
  }
  if (is_between_images) return PermutationUnit::Images;
  return is_between_subjects ? PermutationUnit::Subjects : PermutationUnit::ConditionsWithinSubjects;
}

std::size_t chooseInteractionFactor(const FactorialDesign& design) {
  std::optional<std::size_t> best_index;
  for (const std::size_t index : {0UZ, 1UZ}) {
    const PermutationUnit unit = choosePermutationUnit(design, index);
    const bool has_differences = design.getFactors()[1 - index].levels.size() == 2 &&
                                 !hasFactor(design.getBetweenFactors(getCarrier(unit)), 1 - index);
    if (has_differences && (!best_index || unit < choosePermutationUnit(design, *best_index))) best_index = index;
  }
  if (best_index) return *best_index;
  throw Error("a permutation test of {} needs one variable with two values that vary within the units of the other",
              design.formatEffect(design.getAllFactors()));
}

// Returns the logarithm of the number of assignments of levels to rows, counting those that only rename levels once.
double computeLogAssignmentCount(const PermutationPlan& plan) {
  const auto compute_log_factorial = [](std::size_t count) {
    double sum = 0;
    for (std::size_t factor = 2; factor <= count; ++factor) sum += std::log(static_cast<double>(factor));
    return sum;
  };
  double log_count = 0;
  std::vector block_counts_by_level(plan.level_count, std::vector<std::size_t>(plan.rows_by_block.size()));
  for (const auto& [block, rows] : std::views::enumerate(plan.rows_by_block)) {
    for (const std::size_t row : rows) ++block_counts_by_level[plan.level_by_row[row]][block];
    log_count += compute_log_factorial(rows.size());
    for (const auto& block_counts : block_counts_by_level) log_count -= compute_log_factorial(block_counts[block]);
  }
  for (const auto& block_counts : std::set(std::from_range, block_counts_by_level))
    log_count -= compute_log_factorial(std::ranges::count(block_counts_by_level, block_counts));
  return log_count;
}

void requireEnoughPermutations(const PermutationPlan& plan, const std::string& effect_name) {
  const std::string_view noun = kSamplingUnitNames[getCarrier(plan.unit)];
  for (std::size_t level = 0; level < plan.level_count; ++level) {
    if (const auto count = std::ranges::count(plan.level_by_row, level); count < 2) {
      throw Error("too few {}s: a condition of {} has {} to compare, expected at least 2", noun, effect_name,
                  formatCount(count, noun));
    }
  }
  const double assignment_count = std::round(std::exp(computeLogAssignmentCount(plan)));
  if (assignment_count <= 1 / kSignificanceLevel) {
    throw Error("too few {}s: {} allow {} distinct permutations of {}, and p < {} needs more than {}", noun,
                formatCount(plan.unit_count, noun), assignment_count, effect_name, kSignificanceLevel,
                1 / kSignificanceLevel);
  }
}

}  // namespace

PermutationPlan planPermutations(const FactorialDesign& design, FactorSet effect, std::optional<LevelPair> level_pair) {
  if (design.getFactors().size() > 2)
    throw Error("the number of variables is {}, but a permutation test takes 1 or 2", design.getFactors().size());
  PermutationPlan plan{.is_interaction = !std::has_single_bit(effect)};
  plan.factor_index = plan.is_interaction ? chooseInteractionFactor(design) : std::countr_zero(effect);
  plan.unit = choosePermutationUnit(design, plan.factor_index);
  plan.level_count = level_pair ? 2 : design.getFactors()[plan.factor_index].levels.size();
  const FactorSet other_factors = design.getAllFactors() & ~makeFactorSet(plan.factor_index);
  plan.stratum_count = design.countMarginalCells(other_factors);
  const SamplingUnit carrier = getCarrier(plan.unit);
  const SamplingUnit crossed_unit = carrier == SamplingUnit::Image ? SamplingUnit::Subject : SamplingUnit::Image;
  if (!hasFactor(design.getBetweenFactors(crossed_unit), plan.factor_index))
    plan.crossed_count = design.getUnitCount(crossed_unit);

  using RowKey = std::pair<std::size_t, std::size_t>;  // The unit and the level.
  std::map<std::size_t, std::map<RowKey, std::vector<PermutationPlan::Trial>>> blocks;
  for (std::size_t index = 0; index < design.getTrials().size(); ++index) {
    const DesignTrial& trial = design.getTrials()[index];
    std::size_t level = design.getLevelIndex(trial.cell_index, plan.factor_index);
    if (level_pair && level != level_pair->first && level != level_pair->second) continue;
    if (level_pair) level = level == level_pair->first ? 0 : 1;
    const std::size_t block =
        plan.unit == PermutationUnit::ConditionsWithinSubjects
            ? trial.subject_index
            : design.getMarginalIndex(trial.cell_index, other_factors & design.getBetweenFactors(carrier));
    blocks[block][{trial.getUnitIndex(carrier), level}].push_back(
        {index, design.getMarginalIndex(trial.cell_index, other_factors), trial.getUnitIndex(crossed_unit)});
  }
  std::set<std::size_t> units;
  for (auto& rows : std::views::values(blocks)) {
    if (rows.size() < 2) continue;
    std::vector<std::size_t>& block_rows = plan.rows_by_block.emplace_back();
    for (auto& [key, trials] : rows) {
      units.insert(key.first);
      block_rows.push_back(plan.level_by_row.size());
      plan.level_by_row.push_back(key.second);
      plan.trials_by_row.push_back(std::move(trials));
    }
  }
  plan.unit_count = units.size();
  requireEnoughPermutations(plan, design.formatEffect(effect));
  return plan;
}

void PermutationOptions::validate() const {
  requireOption(permutation_count >= kMinPermutationCount && permutation_count <= kMaxPermutationCount,
                "the number of permutations", permutation_count,
                std::format("must be from {} to {}", kMinPermutationCount, kMaxPermutationCount));
}

NullDistribution::NullDistribution(const PermutationPlan& plan, const PermutationOptions& options,
                                   const std::function<PermutationStatistic()>& make_statistic,
                                   const Progress& progress) {
  constexpr std::size_t kBatchSize = 100;
  options.validate();
  values_.resize(options.permutation_count);
  const auto compute_batch = [&](std::size_t batch) {
    Random random = Random(options.seed).fork(batch);
    const PermutationStatistic compute_statistic = make_statistic();
    std::vector<std::size_t> level_by_row = plan.level_by_row;
    for (double& value : values_ | std::views::drop(batch * kBatchSize) | std::views::take(kBatchSize)) {
      for (const std::vector<std::size_t>& rows : plan.rows_by_block) {
        auto block_levels = rows | std::views::transform([&](std::size_t row) -> auto& { return level_by_row[row]; });
        random.shuffle(block_levels);
      }
      value = compute_statistic(level_by_row);
    }
  };
  parallelFor((values_.size() + kBatchSize - 1) / kBatchSize, compute_batch, progress);
}

double NullDistribution::computePValue(double observed) const {
  // Permutations that only rename levels tie with the observed one, apart from single-precision rounding.
  constexpr double kRelativeTolerance = 1e-3;
  const double threshold = observed - kRelativeTolerance * std::abs(observed);
  const auto count = std::ranges::count_if(values_, [&](double value) { return value >= threshold; });
  return static_cast<double>(count + 1) / static_cast<double>(values_.size() + 1);
}

}  // namespace gazewright::analysis
