#include "analysis/models/com/class_groups.h"

#include <algorithm>

#include "core/base/containers.h"
#include "core/base/csv_reader.h"

namespace gazewright::analysis::com {
namespace {

using GroupsByClass = std::map<std::string, std::array<std::string, 2>>;  // {vertical, horizontal}.

GroupsByClass makePaperGroups() {
  GroupsByClass groups;
  for (const char* name : {"big plate", "small plate", "dustbin", "butter dish", "toast", "carton", "cup", "glass"}) {
    groups[name].fill(name);
  }
  groups["little cup"].fill("cup");
  groups["big glass"].fill("glass");
  for (const char* name : {"apple", "orange"}) groups[name].fill("fruit");
  for (const char* name : {"knife", "fork", "spoon"}) groups[name] = {"vertical cutlery", "horizontal cutlery"};
  return groups;
}

GroupsByClass readGroups(const Path& file, const std::set<std::string>& classes) {
  GroupsByClass groups;
  CsvReader reader(file, {"class", "group"});
  while (reader.readRow()) {
    const std::string name(reader.getRequiredText(reader.findColumn("class")));
    if (!classes.contains(name)) throw Error("{}: no AOI has the class '{}'", reader.formatLocation(), name);
    if (groups.contains(name)) throw Error("{}: the class '{}' is listed twice", reader.formatLocation(), name);
    groups[name].fill(std::string(reader.getRequiredText(reader.findColumn("group"))));
  }
  return groups;
}

}  // namespace

ClassGroups::ClassGroups(const std::set<std::string>& class_names, const Path& model_directory)
    : classes_(class_names.begin(), class_names.end()) {
  GroupsByClass groups_by_class = makePaperGroups();
  if (const Path file = model_directory / "com_groups.csv"; std::filesystem::exists(file)) {
    groups_by_class = readGroups(file, class_names);
  } else if (!std::ranges::all_of(class_names,
                                  [&](const std::string& name) { return groups_by_class.contains(name); })) {
    groups_by_class.clear();
  }
  const auto intern_group = [&](const std::string& group) -> std::size_t {
    appendIfAbsent(groups_, group);
    return std::ranges::find(groups_, group) - groups_.begin();
  };
  for (const std::string& name : classes_) {
    const auto& [vertical_group, horizontal_group] =
        groups_by_class.try_emplace(name, std::array{name, name}).first->second;
    group_indices_by_class_.push_back({intern_group(vertical_group), intern_group(horizontal_group)});
  }
}

std::size_t ClassGroups::getClassIndex(const std::string& name) const {
  return std::ranges::lower_bound(classes_, name) - classes_.begin();
}

std::size_t ClassGroups::getGroupIndex(std::size_t class_index, bool is_horizontal) const {
  return group_indices_by_class_[class_index][is_horizontal ? 1 : 0];
}

}  // namespace gazewright::analysis::com
