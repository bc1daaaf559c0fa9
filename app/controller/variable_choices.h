#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"

namespace gazewright::app {

// A variable that the window offers for filters and splits.
struct VariableChoice {
  std::string name;
  std::vector<std::string> values;
  bool can_filter = true;  // False for the subject and the image, which have lists of their own.
};

// Returns the user's variables that have a value, then the built-in ones that have several. Reads every trial.
[[nodiscard]] std::vector<VariableChoice> listVariableChoices(const Study& study);

// Removes the filters and split variables of `options` that are not among `choices`. Returns whether there were any.
bool removeUnknownVariables(analysis::AnalysisOptions& options, std::span<const VariableChoice> choices);

}  // namespace gazewright::app
