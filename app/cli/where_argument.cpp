#include "app/cli/where_argument.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "analysis/selection/variable_lookup.h"
#include "app/usage_error.h"
#include "core/base/csv_reader.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

// Returns `text` if it is one of `values`, or else those that differ from it only in spelling or in number format.
std::vector<std::string> findFilterValues(const std::vector<std::string>& values, const std::string& text) {
  if (std::ranges::contains(values, text)) return {text};
  const auto number = parseNumber(text);
  const auto is_equivalent = [&](const std::string& value) {
    return number ? parseNumber(value) == number : foldIdentifier(value) == foldIdentifier(text);
  };
  return {std::from_range, values | std::views::filter(is_equivalent)};
}

// Parses the filter that starts at `tokens[index]`, and advances `index` past it.
analysis::VariableFilter parseFilter(const analysis::VariableLookup& lookup, const std::vector<std::string>& tokens,
                                     std::size_t& index) {
  const std::string& token = tokens[index];
  const std::size_t sign_index = token.find('=');
  if (sign_index == std::string::npos || sign_index == 0 || sign_index + 1 == token.size())
    throw UsageError(
        std::format("--where is \"{}\", expected VARIABLE=VALUE[,VALUE] or VARIABLE!=VALUE[,VALUE]", token));
  const bool is_negated = token[sign_index - 1] == '!';
  const analysis::Variable& variable = lookup.requireVariable(token.substr(0, sign_index - (is_negated ? 1 : 0)));
  const std::vector<std::string> values = lookup.listValues(variable);
  std::vector<std::string> value_tokens{token.substr(sign_index + 1)};
  const auto is_value_part = [&](const std::string& text) {
    return !text.contains('=') ||
           std::ranges::any_of(values, [&](const std::string& value) { return value.contains(text); });
  };
  for (++index; index < tokens.size() && is_value_part(tokens[index]); ++index) value_tokens.push_back(tokens[index]);

  analysis::VariableFilter filter{variable.name, {}, is_negated};
  for (const std::string& text : rejoinSplitNames(value_tokens, {std::from_range, values})) {
    const std::vector<std::string> matches = findFilterValues(values, text);
    if (matches.empty()) {
      throw Error("--where: {} never has the value {}; its values are {}", variable.name, text,
                  analysis::formatNameList(values));
    }
    filter.values.append_range(matches);
  }
  return filter;
}

}  // namespace

std::vector<std::string> rejoinSplitNames(const std::vector<std::string>& tokens,
                                          const std::set<std::string>& known_names) {
  std::vector<std::string> names;
  for (std::size_t first_index = 0; first_index < tokens.size();) {
    std::size_t end_index = first_index + 1;
    std::string name = names.emplace_back(tokens[first_index]);
    for (std::size_t next_index = end_index; next_index < tokens.size(); ++next_index) {
      name.append(",").append(tokens[next_index]);
      if (known_names.contains(name)) std::tie(names.back(), end_index) = std::pair(name, next_index + 1);
    }
    first_index = end_index;
  }
  return names;
}

std::vector<analysis::VariableFilter> parseFilters(const Study& study, const std::vector<std::string>& tokens) {
  std::vector<analysis::VariableFilter> filters;
  if (tokens.empty()) return filters;
  const analysis::VariableLookup lookup(study);
  std::size_t index = 0;
  while (index < tokens.size()) filters.push_back(parseFilter(lookup, tokens, index));
  return filters;
}

}  // namespace gazewright::app
