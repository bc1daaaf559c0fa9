#include "analysis/contrasts/trial_design.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "analysis/selection/variable_lookup.h"
#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// The distinct elements of a list of names, numbered in sorted order.
struct NameNumbering {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> index_by_name;

  NameNumbering(std::span<const std::size_t> trial_indices, const auto& get_name) {
    for (const std::size_t index : trial_indices) index_by_name.try_emplace(get_name(index));
    names.assign_range(std::views::keys(index_by_name));
    std::ranges::stable_sort(names, isValueLess);
    for (std::size_t index = 0; index < names.size(); ++index) index_by_name[names[index]] = index;
  }
};

}  // namespace

TrialDesign makeTrialDesign(std::span<const std::string> factor_names, std::span<const NamedTrial> trials) {
  std::vector<std::size_t> source_indices;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (!std::ranges::contains(trials[index].levels, "")) source_indices.push_back(index);
  }
  if (source_indices.empty())
    throw Error("too few trials: no included trial has both the measure and {}", joinText(factor_names, " and "));
  NameNumbering subjects(source_indices, [&](std::size_t index) { return trials[index].subject; });
  NameNumbering images(source_indices, [&](std::size_t index) { return trials[index].image; });
  std::vector<DesignTrial> design_trials;
  design_trials.reserve(source_indices.size());
  for (const std::size_t index : source_indices)
    design_trials.push_back({subjects.index_by_name[trials[index].subject], images.index_by_name[trials[index].image]});
  std::vector<Factor> factors;
  for (const std::string& name : factor_names) {
    const auto get_level = [&, factor = factors.size()](std::size_t index) { return trials[index].levels[factor]; };
    NameNumbering levels(source_indices, get_level);
    for (auto&& [trial, index] : std::views::zip(design_trials, source_indices))
      trial.cell_index = trial.cell_index * levels.names.size() + levels.index_by_name[get_level(index)];
    factors.push_back({name, std::move(levels.names)});
  }
  const std::size_t missing_count = trials.size() - source_indices.size();
  return {FactorialDesign(std::move(factors), std::move(design_trials)), std::move(subjects.names),
          std::move(images.names), std::move(source_indices), missing_count};
}

std::vector<NamedTrial> nameTrials(const Study& study, std::span<const std::string> variables,
                                   std::span<const SelectedViewing> viewings) {
  const VariableLookup lookup(study);
  std::vector<NamedTrial> trials;
  trials.reserve(viewings.size());
  for (const SelectedViewing& viewing : viewings)
    trials.push_back({viewing.getSubject(), viewing.image->stimulus->getName()});
  for (const std::string& name : variables) {
    const Variable& variable = lookup.requireVariable(name);
    for (auto&& [trial, viewing] : std::views::zip(trials, viewings))
      trial.levels.push_back(lookup.getValue(variable, viewing.getSession(), viewing.getViewing()));
  }
  return trials;
}

}  // namespace gazewright::analysis
