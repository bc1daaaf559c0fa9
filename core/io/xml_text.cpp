#include "core/io/xml_text.h"

#include <algorithm>
#include <string_view>

namespace gazewright::inline core {

std::string replaceInvalidXmlCharacters(std::string text) {
  const auto is_invalid = [](unsigned char byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; };
  std::ranges::replace_if(text, is_invalid, ' ');
  for (const std::string_view noncharacter : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t index = 0; (index = text.find(noncharacter, index)) != std::string::npos;)
      text.replace(index, noncharacter.size(), " ");
  }
  return text;
}

}  // namespace gazewright::inline core
