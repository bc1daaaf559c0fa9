#include "core/base/enum_names.h"

namespace gazewright::inline core {

std::size_t findNameIndex(std::span<const std::string_view> names, std::string_view name, std::string_view field_name) {
  const auto match = std::ranges::find(names, toLowerCase(name));
  if (match == names.end())
    throw Error("{} is \"{}\", but must be one of: {}", field_name, name, joinText(names, ", "));
  return match - names.begin();
}

}  // namespace gazewright::inline core
