#pragma once

#include <string>

namespace gazewright::inline core {

// Returns the UTF-8 `text` with a space for each character that XML 1.0 forbids: U+FFFE, U+FFFF, and the control
// characters other than tab, line feed and carriage return.
[[nodiscard]] std::string replaceInvalidXmlCharacters(std::string text);

}  // namespace gazewright::inline core
