#include "core/storage/settings_merge.h"

#include <toml++/toml.h>

#include <set>
#include <sstream>

#include "core/storage/settings_codec.h"

namespace gazewright::inline core {
namespace {

bool hasEqualValue(const toml::table& a, const toml::table& b, const std::string& key) {
  return a.contains(key) == b.contains(key) && (!a.contains(key) || a[key] == b[key]);
}

void mergeTomlTables(toml::table& stored, const toml::table& original, const toml::table& edited,
                     std::vector<std::string>& conflicting_keys) {
  std::set<std::string> keys;
  for (const toml::table* table : {&original, &edited}) {
    for (const auto& [key, value] : *table) keys.emplace(key.str());
  }
  for (const std::string& key : keys) {
    if (hasEqualValue(edited, original, key) || hasEqualValue(edited, stored, key)) continue;
    if (stored[key].is_table() && original[key].is_table() && edited[key].is_table()) {
      mergeTomlTables(*stored[key].as_table(), *original[key].as_table(), *edited[key].as_table(), conflicting_keys);
      continue;
    }
    if (!hasEqualValue(stored, original, key)) conflicting_keys.push_back(key);
    stored.erase(key);
    if (edited.contains(key)) stored.insert(key, edited[key]);
  }
}

}  // namespace

MergedSettings mergeSettings(const StudySettings& stored, const StudySettings& original, const StudySettings& edited) {
  const std::string stored_text = toToml(stored);
  const std::string original_text = toToml(original);
  if (stored_text == original_text) return {edited};
  MergedSettings merged;
  toml::table table = toml::parse(stored_text);
  mergeTomlTables(table, toml::parse(original_text), toml::parse(toToml(edited)), merged.conflicting_keys);
  std::ostringstream text;
  text << table;
  merged.settings = parseSettings(text.str(), "The settings");
  return merged;
}

}  // namespace gazewright::inline core
