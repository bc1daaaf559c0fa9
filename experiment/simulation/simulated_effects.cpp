#include "experiment/simulation/simulated_effects.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/text.h"

namespace gazewright::experiment {
namespace {

constexpr std::array<double, 4> kMaxEffectSizes{60000, 1, 60000, 50};  // Indexed by EffectMeasure.

SimulatedEffect parseEffect(std::string_view text) {
  const std::size_t colon_index = text.rfind(':');
  const std::size_t size_index = text.rfind('=');
  if (colon_index == std::string_view::npos || size_index == std::string_view::npos || size_index < colon_index) {
    throw Error(
        "the effect is \"{}\", expected VARIABLE=LEVEL:MEASURE=SIZE or VARIABLE:MEASURE=SLOPE, such as "
        "load=high:rt_ms=200",
        text);
  }
  const std::string_view condition = text.substr(0, colon_index);
  const std::size_t level_index = condition.find('=');
  SimulatedEffect effect{std::string(trimWhitespace(condition.substr(0, level_index)))};
  if (level_index != std::string_view::npos) effect.level = trimWhitespace(condition.substr(level_index + 1));
  effect.measure = kEffectMeasures.parse(trimWhitespace(text.substr(colon_index + 1, size_index - colon_index - 1)),
                                         std::format("the measure of the effect \"{}\"", text));
  const auto size = parseNumber(trimWhitespace(text.substr(size_index + 1)));
  const double max_size = kMaxEffectSizes[std::to_underlying(effect.measure)];
  if (!size || !(std::abs(*size) <= max_size))
    throw Error("the size of the effect \"{}\" must be a number from {:g} to {:g}", text, -max_size, max_size);
  effect.size = *size;
  return effect;
}

// Returns nullopt if `effect` does not apply to `trial`.
std::optional<double> computeEffect(const SimulatedEffect& effect, const Trial& trial) {
  const auto value = trial.findCell(effect.variable);
  if (!value) return std::nullopt;
  if (!effect.level) return parseNumber(*value).transform([&](double number) { return number * effect.size; });
  return foldIdentifier(*value) == foldIdentifier(*effect.level) ? std::optional(effect.size) : std::nullopt;
}

}  // namespace

SimulatedEffects parseSimulatedEffects(std::string_view text) {
  return text | std::views::split(',') |
         std::views::transform([](const auto& element) { return parseEffect(std::string_view(element)); }) |
         std::ranges::to<SimulatedEffects>();
}

std::string formatSimulatedEffects(const SimulatedEffects& effects) {
  return joinText(effects | std::views::transform([](const SimulatedEffect& effect) {
                    return std::format("{}{}:{}={}", effect.variable, effect.level ? "=" + *effect.level : "",
                                       kEffectMeasures[effect.measure], formatValue(effect.size));
                  }),
                  ",");
}

void validateSimulatedEffects(const SimulatedEffects& effects, const Study& study) {
  for (const SimulatedEffect& effect : effects) {
    const auto applies_to_trial = [&](const Trial& trial) { return computeEffect(effect, trial).has_value(); };
    const auto applies_to_subject = [&](const SubjectRow& row) {
      return applies_to_trial({.variables = row.variables});
    };
    if (std::ranges::any_of(study.trials, applies_to_trial) ||
        std::ranges::any_of(study.subjects.getRows(), applies_to_subject))
      continue;
    throw Error(
        "the effect \"{}\" applies to nothing: no row of trials.csv or subjects.csv has {} in the column \"{}\"",
        formatSimulatedEffects({effect}), effect.level ? std::format("\"{}\"", *effect.level) : "a number",
        effect.variable);
  }
}

double sumEffects(const SimulatedEffects& effects, EffectMeasure measure, const Trial& trial) {
  double sum = 0;
  for (const SimulatedEffect& effect : effects) {
    if (effect.measure == measure) sum += computeEffect(effect, trial).value_or(0);
  }
  return sum;
}

}  // namespace gazewright::experiment
