#pragma once

#include <concepts>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

// All text in the program is UTF-8.
namespace gazewright::inline core {

// Converts ASCII letters only.
[[nodiscard]] std::string toLowerCase(std::string_view text);

// Returns the form in which names are compared: NFKC, case-folded, without whitespace or invisible format characters.
[[nodiscard]] std::string foldIdentifier(std::string_view text);

// Returns `text` without leading and trailing spaces, tabs and line terminators.
[[nodiscard]] std::string_view trimWhitespace(std::string_view text);

// Returns `count` and the pluralised `noun`, such as "1 image" or "2 images".
[[nodiscard]] std::string formatCount(std::size_t count, std::string_view noun);

// Compares digit sequences numerically, so that "s2" sorts before "s10".
[[nodiscard]] bool isNaturalLess(std::string_view a, std::string_view b);

// Returns the shortest text that parses back to `number`, with an exponent only outside 1e-4 <= |number| < 1e16.
// std::format("{}") alone chooses the shorter notation, and prints 100000 as "1e+05".
[[nodiscard]] std::string formatValue(double number);

template <typename Value>
  requires(!std::same_as<Value, double>)
[[nodiscard]] std::string formatValue(const Value& value) {
  return std::format("{}", value);
}

// Returns the formatValue of each element of `values`, with `separator` between consecutive elements.
[[nodiscard]] std::string joinText(std::ranges::input_range auto&& values, std::string_view separator) {
  std::string text;
  for (bool is_first = true; const auto& value : values) {
    if (!std::exchange(is_first, false)) text += separator;
    text += formatValue(value);
  }
  return text;
}

// Returns the first of `stem`, `stem` + `separator` + "2", `stem` + `separator` + "3", ... that `is_available` accepts.
[[nodiscard]] std::string findUnusedName(const std::string& stem, const char* separator, auto&& is_available) {
  std::string name = stem;
  for (int suffix = 2; !is_available(name); ++suffix) name = stem + separator + std::to_string(suffix);
  return name;
}

}  // namespace gazewright::inline core
