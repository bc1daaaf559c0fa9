#pragma once

#include <set>
#include <string_view>

namespace gazewright::app {

// Parses calibration point numbers separated by spaces, commas or semicolons. Throws Error for any other text.
[[nodiscard]] std::set<int> parsePointNumbers(std::string_view text);

}  // namespace gazewright::app
