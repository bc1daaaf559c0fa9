#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/variables.h"

namespace gazewright::inline core {

struct SubjectRow {
  std::string subject;
  Variables variables;

  friend bool operator==(const SubjectRow&, const SubjectRow&) = default;
};

// The contents of subjects.csv. Ids are compared after Unicode, case and space folding.
class SubjectTable {
 public:
  [[nodiscard]] const std::vector<std::string>& getVariableNames() const { return variable_names_; }
  [[nodiscard]] const std::vector<SubjectRow>& getRows() const { return rows_; }
  // Returns nullptr if `subject` is not listed.
  [[nodiscard]] const SubjectRow* findRow(std::string_view subject) const;
  // Returns no variables if `subject` is not listed.
  [[nodiscard]] const Variables& getVariables(std::string_view subject) const;

  // Adds the column `name` unless it exists, and returns its spelling in the table; names are compared like ids. Throws
  // Error if `name` is empty or "subject".
  std::string addVariable(std::string_view name);
  void removeVariable(std::string_view name);
  // Adds the row and the columns that are absent, and replaces the values of `variables`. Others are unchanged.
  void setVariables(const std::string& subject, const Variables& variables);
  // Returns whether `subject` was listed.
  bool removeSubject(std::string_view subject);

  friend bool operator==(const SubjectTable&, const SubjectTable&) = default;

 private:
  std::vector<std::string> variable_names_;
  std::vector<SubjectRow> rows_;
  std::map<std::string, std::size_t> row_index_by_folded_id_;
};

}  // namespace gazewright::inline core
