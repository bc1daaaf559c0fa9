#include "app/controller/variable_choices.h"

#include <algorithm>
#include <utility>

#include "analysis/selection/variable_lookup.h"

namespace gazewright::app {

std::vector<VariableChoice> listVariableChoices(const Study& study) {
  using Source = analysis::Variable::Source;
  const analysis::VariableLookup lookup(study);
  std::vector<VariableChoice> choices;
  for (const analysis::Variable& variable : lookup.getVariables()) {
    std::vector<std::string> values = lookup.listValues(variable);
    if (values.size() < (variable.isUserDefined() ? 1U : 2U)) continue;
    choices.push_back(
        {variable.name, std::move(values), variable.source != Source::Subject && variable.source != Source::Image});
  }
  return choices;
}

bool removeUnknownVariables(analysis::AnalysisOptions& options, std::span<const VariableChoice> choices) {
  const auto is_unknown = [&](const std::string& name) {
    return !std::ranges::contains(choices, name, &VariableChoice::name);
  };
  const std::size_t filter_count = std::erase_if(
      options.selection.filters, [&](const analysis::VariableFilter& filter) { return is_unknown(filter.variable); });
  return filter_count + std::erase_if(options.split_variables, is_unknown) > 0;
}

}  // namespace gazewright::app
