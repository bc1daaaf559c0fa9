#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/storage/study_edits.h"

// Edits of subjects.csv. Each re-reads the file under the StudyWriteLock and changes only its own cells or column. It
// throws Error, without writing, instead of overwriting a value that was changed elsewhere.
namespace gazewright::app {

struct SubjectValueChange {
  std::string subject;
  std::string variable;
  std::string previous_value;
  std::string value;
};

// Subjects who are listed before they are recorded, so that their groups determine their lists.
struct SubjectPlan {
  std::vector<std::string> groups;
  int subjects_per_group = 12;
  std::string id_prefix = "s";
  bool is_randomised = true;  // Otherwise the groups take turns.
};

// Returns an edit that adds a row with the variable `group` for each subject of `plan`, with numbered ids that `study`
// does not have. Each run of as many subjects as there are groups has one of each. Throws Error if `plan` is invalid.
[[nodiscard]] StudyEdit addPlannedSubjects(const Study& study, const SubjectPlan& plan, std::uint64_t seed);

[[nodiscard]] StudyEdit changeSubjectValues(std::vector<SubjectValueChange> changes);

// These throw Error at once if `name` is invalid, or if it is that of another variable in `displayed_table`.
[[nodiscard]] StudyEdit addSubjectVariable(const SubjectTable& displayed_table, const std::string& name);
[[nodiscard]] StudyEdit renameSubjectVariable(const SubjectTable& displayed_table, const std::string& previous_name,
                                              const std::string& name);

[[nodiscard]] StudyEdit removeSubjectVariable(const SubjectTable& displayed_table, const std::string& name);

}  // namespace gazewright::app
