#include "app/controller/subject_edits.h"

#include <algorithm>
#include <format>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subject_identity.h"
#include "core/storage/subject_table_file.h"
#include "core/storage/subjects.h"

namespace gazewright::app {
namespace {

constexpr const char* kGroupVariable = "group";

// The non-empty values of a variable, by subject.
using VariableValues = std::map<std::string, std::string>;

// `edit` changes the stored table, and returns the inverse edit.
EditResult editSubjectTable(Study study, const std::function<StudyEdit(SubjectTable&)>& edit) {
  const StudyWriteLock lock(study.layout, StudyWriteLock::Migration::Deferred);
  SubjectTable table = readSubjectTable(study.layout);
  StudyEdit inverse;
  prefixErrors(study.layout.getSubjectsPath().string(), [&] { inverse = edit(table); });
  lock.migrate();
  // Staged, so that a kill leaves no temporary file with ids that `forget` would miss.
  StagingDirectory staging(study.layout.root);
  if (table == SubjectTable()) staging.scheduleRemoval(study.layout.getSubjectsPath());
  writeSubjectTable({staging.getPath()}, table);
  staging.commit();
  study.subjects = readSubjectTable(study.layout);
  return {std::move(study), std::move(inverse)};
}

std::size_t requireVariableIndex(const SubjectTable& table, const std::string& name) {
  const auto match = std::ranges::find(table.getVariableNames(), name);
  if (match == table.getVariableNames().end())
    throw Error("the variable \"{}\" was renamed or removed elsewhere; the edit was not applied", name);
  return match - table.getVariableNames().begin();
}

VariableValues getVariableValues(const SubjectTable& table, const std::string& name) {
  VariableValues values;
  for (const SubjectRow& row : table.getRows()) {
    if (const std::string& value = row.variables.getValue(name); !value.empty()) values[row.subject] = value;
  }
  return values;
}

// Returns `table` with a column `name` at `index`. Ignores the `values` of subjects that have been deleted.
SubjectTable insertVariable(const SubjectTable& table, const std::string& name, std::size_t index,
                            const VariableValues& values) {
  std::vector<std::string> names = table.getVariableNames();
  names.insert(names.begin() + static_cast<std::ptrdiff_t>(std::min(index, names.size())), name);
  SubjectTable result;
  for (const std::string& column_name : names) result.addVariable(column_name);
  if (result.getVariableNames().size() != names.size()) throw Error("a variable named \"{}\" already exists", name);
  for (const SubjectRow& row : table.getRows()) {
    result.setVariables(row.subject, row.variables);
    if (const auto value = values.find(row.subject); value != values.end())
      result.setVariables(row.subject, {{name, value->second}});
  }
  return result;
}

SubjectTable renameVariable(SubjectTable table, const std::string& previous_name, const std::string& name) {
  const std::size_t index = requireVariableIndex(table, previous_name);
  const VariableValues values = getVariableValues(table, previous_name);
  table.removeVariable(previous_name);
  return insertVariable(table, name, index, values);
}

StudyEdit makeRemoveEdit(const std::string& name, const VariableValues& expected_values);

StudyEdit makeInsertEdit(const std::string& name, std::size_t index, const VariableValues& values) {
  return std::bind_back(editSubjectTable, [=](SubjectTable& table) {
    table = insertVariable(table, name, index, values);
    return makeRemoveEdit(name, getVariableValues(table, name));
  });
}

StudyEdit makeRemoveEdit(const std::string& name, const VariableValues& expected_values) {
  return std::bind_back(editSubjectTable, [=](SubjectTable& table) {
    const std::size_t index = requireVariableIndex(table, name);
    const VariableValues values = getVariableValues(table, name);
    if (!std::ranges::includes(expected_values, values))
      throw Error("values of \"{}\" were changed elsewhere since they were read; the variable was not removed", name);
    table.removeVariable(name);
    return makeInsertEdit(name, index, values);
  });
}

StudyEdit makeRenameEdit(const std::string& previous_name, const std::string& name) {
  return std::bind_back(editSubjectTable, [=](SubjectTable& table) {
    table = renameVariable(table, previous_name, name);
    return makeRenameEdit(name, previous_name);
  });
}

StudyEdit applyValueChanges(const StudyLayout& study, SubjectTable& table, std::vector<SubjectValueChange> changes) {
  std::optional<SubjectIndex> subject_index;
  for (SubjectValueChange& change : changes) {
    requireVariableIndex(table, change.variable);
    if (!table.findRow(change.subject)) {
      // A new row must not restore the id of a subject who was deleted elsewhere.
      if (!subject_index) subject_index.emplace(study);
      if (!subject_index->findById(change.subject))
        throw Error("subject {} was deleted elsewhere; the edit was not applied", change.subject);
    }
    const std::string& stored_value = table.getVariables(change.subject).getValue(change.variable);
    if (stored_value != change.previous_value && stored_value != change.value) {
      throw Error("{} of subject {} was changed elsewhere to \"{}\"; the edit was not applied", change.variable,
                  change.subject, stored_value);
    }
    table.setVariables(change.subject, {{change.variable, change.value}});
    std::swap(change.previous_value, change.value);
  }
  return changeSubjectValues(std::move(changes));
}

StudyEdit makeRemoveRowsEdit(const std::vector<SubjectRow>& rows, bool removes_variable);

StudyEdit makeAddRowsEdit(const std::vector<SubjectRow>& rows) {
  return std::bind_back(editSubjectTable, [rows](SubjectTable& table) {
    const std::size_t variable_count = table.getVariableNames().size();
    for (const SubjectRow& row : rows) {
      if (table.findRow(row.subject))
        throw Error("subject {} was added elsewhere; the edit was not applied", row.subject);
      table.setVariables(row.subject, row.variables);
    }
    return makeRemoveRowsEdit(rows, table.getVariableNames().size() > variable_count);
  });
}

StudyEdit makeRemoveRowsEdit(const std::vector<SubjectRow>& rows, bool removes_variable) {
  return std::bind_back(editSubjectTable, [=](SubjectTable& table) {
    std::vector<SubjectRow> removed_rows;
    for (const SubjectRow& row : rows) {
      if (const SubjectRow* stored_row = table.findRow(row.subject)) removed_rows.push_back(*stored_row);
      table.removeSubject(row.subject);
    }
    if (removes_variable && getVariableValues(table, kGroupVariable).empty()) table.removeVariable(kGroupVariable);
    return makeAddRowsEdit(removed_rows);
  });
}

}  // namespace

StudyEdit addPlannedSubjects(const Study& study, const SubjectPlan& plan, std::uint64_t seed) {
  constexpr std::size_t kMaxSubjectCount = 10'000;
  if (plan.groups.empty() || std::set(std::from_range, plan.groups).size() != plan.groups.size())
    throw Error("the groups are \"{}\", expected distinct names separated by commas", joinText(plan.groups, ", "));
  const std::size_t subject_count = plan.groups.size() * plan.subjects_per_group;
  requireOption(subject_count <= kMaxSubjectCount, "the number of subjects", subject_count, "must be at most 10000");
  validateSubjectId(plan.id_prefix + "01", "The first id");
  std::set<std::string> used_ids;
  for (const Session& session : study.sessions) used_ids.insert(foldSubjectId(session.record.header.subject));
  for (const SubjectRow& row : study.subjects.getRows()) used_ids.insert(foldSubjectId(row.subject));

  Random random(seed);
  std::vector<std::string> groups = plan.groups;
  std::vector<SubjectRow> rows;
  for (int number = 1; rows.size() < subject_count; ++number) {
    std::string id = std::format("{}{:02}", plan.id_prefix, number);
    if (used_ids.contains(foldSubjectId(id))) continue;
    const std::size_t group_index = rows.size() % groups.size();
    if (group_index == 0 && plan.is_randomised) random.shuffle(groups);
    rows.push_back({std::move(id), {{kGroupVariable, groups[group_index]}}});
  }
  return makeAddRowsEdit(rows);
}

StudyEdit changeSubjectValues(std::vector<SubjectValueChange> changes) {
  return [changes = std::move(changes)](const Study& study) {
    return editSubjectTable(study,
                            [&](SubjectTable& table) { return applyValueChanges(study.layout, table, changes); });
  };
}

StudyEdit addSubjectVariable(const SubjectTable& displayed_table, const std::string& name) {
  constexpr std::size_t kLastIndex = std::numeric_limits<std::size_t>::max();
  (void)insertVariable(displayed_table, name, kLastIndex, {});
  return makeInsertEdit(name, kLastIndex, {});
}

StudyEdit renameSubjectVariable(const SubjectTable& displayed_table, const std::string& previous_name,
                                const std::string& name) {
  (void)renameVariable(displayed_table, previous_name, name);
  return makeRenameEdit(previous_name, name);
}

StudyEdit removeSubjectVariable(const SubjectTable& displayed_table, const std::string& name) {
  return makeRemoveEdit(name, getVariableValues(displayed_table, name));
}

}  // namespace gazewright::app
