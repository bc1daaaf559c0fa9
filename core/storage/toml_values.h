#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <format>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "core/base/error.h"

// Helpers of the codecs of study.toml, whose keys ignore letter case. Include it in .cpp files only.
namespace gazewright::inline core {

[[nodiscard]] inline std::string formatTomlLocation(std::string_view source, const toml::source_region& region) {
  return std::format("{}, line {}", source, region.begin.line);
}

// Returns nullptr if `table` has no key `name`.
[[nodiscard]] inline const toml::node* findTomlValue(const toml::table& table, std::string_view name) {
  const auto match = std::find_if(table.begin(), table.end(),
                                  [&](const auto& entry) { return toLowerCase(entry.first.str()) == name; });
  return match == table.end() ? nullptr : &match->second;
}

// Throws an Error that names the line of the first key of `table` that is not in `known_keys`.
inline void requireKnownTomlKeys(const toml::table& table, std::span<const std::string_view> known_keys,
                                 std::string_view source) {
  for (const auto& [key, value] : table) {
    if (std::ranges::contains(known_keys, toLowerCase(key.str()))) continue;
    throw Error("{}: unknown setting {}, expected one of: {}", formatTomlLocation(source, key.source()), key.str(),
                joinText(known_keys, ", "));
  }
}

// Returns the elements of `node`. Throws Error unless it is an array of tables, such as [[screens]].
[[nodiscard]] inline const toml::array& requireTomlTables(const toml::node& node, std::string_view name,
                                                          std::string_view source) {
  const toml::array* tables = node.as_array();
  if (!tables || !(tables->empty() || tables->is_array_of_tables())) {
    throw Error("{}: {} must be a list of sections, each starting with [[{}]]",
                formatTomlLocation(source, node.source()), name, name);
  }
  return *tables;
}

[[nodiscard]] inline std::string quoteTomlString(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace gazewright::inline core
