#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/tables/tables.h"

namespace gazewright::analysis {

inline constexpr std::string_view kTrialVariableDescription =
    "A variable of the trial, from trials.csv or from the import";
inline constexpr std::string_view kSubjectVariableDescription = "A variable of the subject, from subjects.csv";

// The trial and subject variables of a study, as the last columns of one table. They are the same for any selection.
class VariableColumns {
 public:
  // `study` must outlive this object.
  VariableColumns(const Study& study, const TableDefinition& table);

  // Trial variables come first. A name that is taken, in any letter case, gets the prefix trial_ or subject_.
  [[nodiscard]] const std::vector<Column>& getColumns() const { return columns_; }
  // Returns a cell per column. `session` is null for a row without a subject.
  [[nodiscard]] std::vector<Cell> makeCells(const Session* session, std::optional<std::size_t> trial_index) const;

 private:
  const Study* study_;
  std::map<const Session*, std::vector<Variables>> trial_variables_;
  std::vector<std::string> trial_variable_names_;
  std::vector<Column> columns_;
};

// Returns a number if it prints as `text` again, so that "007" and "1.10" are unchanged. Empty text is a missing value.
[[nodiscard]] Cell makeVariableCell(const std::string& text);

}  // namespace gazewright::analysis
