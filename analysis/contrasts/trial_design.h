#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection/selection.h"
#include "analysis/statistics/factorial_design.h"

namespace gazewright::analysis {

// One observation, by its names.
struct NamedTrial {
  std::string subject;
  std::string image;
  std::vector<std::string> levels;  // One per factor. Empty text is a missing value.
};

// A design, with the names of its units.
struct TrialDesign {
  FactorialDesign factorial;
  std::vector<std::string> subjects;
  std::vector<std::string> images;
  std::vector<std::size_t> source_indices;  // For each trial of `factorial`, its index in the input.
  std::size_t missing_count = 0;            // Input trials that lack a level, and are omitted.
};

// Levels and units are in the order of isValueLess(). Throws Error as FactorialDesign does.
[[nodiscard]] TrialDesign makeTrialDesign(std::span<const std::string> factor_names,
                                          std::span<const NamedTrial> trials);

// Returns the values of `variables` for each of `viewings`.
[[nodiscard]] std::vector<NamedTrial> nameTrials(const Study& study, std::span<const std::string> variables,
                                                 std::span<const SelectedViewing> viewings);

}  // namespace gazewright::analysis
