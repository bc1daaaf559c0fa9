#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/selection/selection.h"

namespace gazewright::app {

// List options are split at commas. Rejoins consecutive `tokens` that form one of `known_names`.
[[nodiscard]] std::vector<std::string> rejoinSplitNames(const std::vector<std::string>& tokens,
                                                        const std::set<std::string>& known_names);

// Parses the `tokens` of each --where VARIABLE=A,B or VARIABLE!=A,B, and gives names and values their spelling in
// `study`. Throws UsageError for another form, and Error for a variable or value that `study` lacks.
[[nodiscard]] std::vector<analysis::VariableFilter> parseFilters(const Study& study,
                                                                 const std::vector<std::string>& tokens);

}  // namespace gazewright::app
