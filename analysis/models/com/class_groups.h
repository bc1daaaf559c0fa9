#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace gazewright::analysis::com {

// Maps object classes to the coarse classes (groups) of the hypothesis network. The source is com_groups.csv in
// `model_directory`, or else the paper's Table 4 if it lists all classes. An unlisted class is its own group.
class ClassGroups {
 public:
  // Throws Error if the file is malformed or lists a class that is not in `class_names`.
  ClassGroups(const std::set<std::string>& class_names, const Path& model_directory);

  [[nodiscard]] const std::vector<std::string>& getClasses() const { return classes_; }
  [[nodiscard]] const std::vector<std::string>& getGroups() const { return groups_; }
  [[nodiscard]] std::size_t getClassIndex(const std::string& name) const;
  // `is_horizontal` is true if the object's width exceeds its height. It affects only the cutlery of Table 4.
  [[nodiscard]] std::size_t getGroupIndex(std::size_t class_index, bool is_horizontal) const;

 private:
  std::vector<std::string> classes_;
  std::vector<std::string> groups_;
  std::vector<std::array<std::size_t, 2>> group_indices_by_class_;  // {vertical, horizontal}.
};

}  // namespace gazewright::analysis::com
