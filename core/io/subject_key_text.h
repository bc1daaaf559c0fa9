#pragma once

#include <string_view>

namespace gazewright::inline core {

// Returns whether `text`, from an exported file, has the form of a subject's key.
[[nodiscard]] inline bool isHexadecimalKey(std::string_view text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace gazewright::inline core
