#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"

namespace gazewright::inline core {

// Returns the index of `name`, ignoring its case, in the lower-case `names`. If it is absent, throws an Error that
// starts with `field_name` and lists `names`.
[[nodiscard]] std::size_t findNameIndex(std::span<const std::string_view> names, std::string_view name,
                                        std::string_view field_name);

// Returns the `name` member of each element of `entries`, such as a registry of models or metrics.
template <typename Entry>
[[nodiscard]] std::vector<std::string_view> getEntryNames(std::span<const Entry> entries) {
  return {std::from_range, entries | std::views::transform(&Entry::name)};
}

template <typename Entry>
[[nodiscard]] const Entry& findByName(std::span<const Entry> entries, std::string_view name,
                                      std::string_view field_name) {
  return entries[findNameIndex(getEntryNames(entries), name, field_name)];
}

// The serialised names of an enum's values in files, tables and the command line, indexed by value.
template <typename Enum, std::size_t Count>
struct EnumNames {
  std::array<std::string_view, Count> names;

  [[nodiscard]] constexpr std::string_view operator[](Enum value) const {
    return names[static_cast<std::size_t>(value)];
  }

  [[nodiscard]] Enum parse(std::string_view name, std::string_view field_name) const {
    return static_cast<Enum>(findNameIndex(names, name, field_name));
  }
};

}  // namespace gazewright::inline core
