#include "analysis/selection/split.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/text.h"

namespace gazewright::analysis {

std::optional<std::size_t> Split::findCellIndex(const SelectedViewing& viewing) const {
  if (variables.empty()) return 0;
  const auto found = cell_index_by_viewing.find(&viewing.getViewing());
  return found == cell_index_by_viewing.end() ? std::nullopt : std::optional(found->second);
}

SelectionOptions Split::restrictToCell(SelectionOptions options, std::size_t cell_index) const {
  for (const auto& [variable, value] : std::views::zip(variables, cells.at(cell_index).values))
    options.filters.push_back({variable.name, {value}});
  return options;
}

std::string Split::formatCellTitle(std::size_t cell_index) const {
  return restrictToCell({}, cell_index).formatFilters();
}

std::string Split::formatWarning() const {
  if (missing_count == 0) return "";
  return std::format("Left out: {} without a value of {}.", formatCount(missing_count, "viewing"),
                     joinText(variables | std::views::transform(&Variable::name), " or "));
}

Split splitSelection(const Study& study, const Selection& selection, std::span<const std::string> variable_names) {
  Split split;
  const std::vector<SelectedViewing> viewings = selection.listViewings();
  if (variable_names.empty()) {
    split.cells.push_back({.viewing_count = viewings.size()});
    return split;
  }
  std::optional<VariableLookup> new_lookup;
  const VariableLookup& lookup = selection.variable_lookup ? *selection.variable_lookup : new_lookup.emplace(study);
  for (const std::string& name : variable_names) {
    const Variable& variable = lookup.requireVariable(name);
    if (std::ranges::contains(split.variables, variable))
      throw Error("the split lists the variable {} twice, expected distinct variables", variable.name);
    split.variables.push_back(variable);
  }

  std::map<std::vector<std::string>, std::vector<const Viewing*>> viewings_by_values;
  for (const SelectedViewing& viewing : viewings) {
    const auto get_value = [&](const Variable& variable) {
      return lookup.getValue(variable, viewing.getSession(), viewing.getViewing());
    };
    const std::vector values(std::from_range, split.variables | std::views::transform(get_value));
    if (std::ranges::contains(values, "")) {
      ++split.missing_count;
    } else {
      viewings_by_values[values].push_back(&viewing.getViewing());
    }
  }
  if (viewings_by_values.size() > Split::kMaxCellCount) {
    throw Error("the split by {} has {} cells, expected at most {}", joinText(variable_names, ", "),
                viewings_by_values.size(), Split::kMaxCellCount);
  }
  split.cells.reserve(viewings_by_values.size());
  for (const auto& [values, cell_viewings] : viewings_by_values)
    split.cells.push_back({values, joinText(values, ", "), cell_viewings.size()});
  std::ranges::sort(split.cells, [](const SplitCell& a, const SplitCell& b) {
    return std::ranges::lexicographical_compare(a.values, b.values, isValueLess);
  });
  for (std::size_t index = 0; index < split.cells.size(); ++index) {
    for (const Viewing* viewing : viewings_by_values.at(split.cells[index].values))
      split.cell_index_by_viewing[viewing] = index;
  }
  return split;
}

}  // namespace gazewright::analysis
