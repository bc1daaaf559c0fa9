#include "core/study/variables.h"

#include <algorithm>

#include "core/base/containers.h"

namespace gazewright::inline core {

std::string& Variables::operator[](std::string_view name) {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? entries_.emplace_back(name, "").second : entry->second;
}

void Variables::erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

bool Variables::contains(std::string_view name) const { return std::ranges::contains(entries_, name, &Entry::first); }

const std::string& Variables::getValue(std::string_view name) const {
  static const std::string missing_value;
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? missing_value : entry->second;
}

void appendVariableNames(std::vector<std::string>& names, const Variables& variables) {
  for (const std::string& name : std::views::keys(variables)) appendIfAbsent(names, name);
}

}  // namespace gazewright::inline core
