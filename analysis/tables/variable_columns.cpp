#include "analysis/tables/variable_columns.h"

#include <cmath>
#include <cstdint>
#include <format>
#include <set>
#include <string_view>
#include <utility>

#include "core/base/text.h"

namespace gazewright::analysis {

VariableColumns::VariableColumns(const Study& study, const TableDefinition& table) : study_(&study) {
  if (table.row_scope == RowScope::Summary) return;
  if (table.row_scope == RowScope::Trial) {
    for (const Trial& trial : study.trials) appendVariableNames(trial_variable_names_, trial.variables);
    for (const Session& session : study.sessions) {
      for (const Variables& variables : trial_variables_[&session] = collectTrialVariables(study, session))
        appendVariableNames(trial_variable_names_, variables);
    }
  }
  std::set<std::string> taken_names;
  for (const Column& column : table.columns) taken_names.insert(toLowerCase(column.name));
  const std::vector<std::string>& subject_variable_names = study.subjects.getVariableNames();
  // Names that need no prefix are reserved first, so that a prefixed name never displaces one.
  std::vector<bool> needs_prefix;
  for (const auto* names : {&std::as_const(trial_variable_names_), &subject_variable_names}) {
    for (const std::string& name : *names) needs_prefix.push_back(!taken_names.insert(toLowerCase(name)).second);
  }
  const auto add_column = [&](std::string name, std::string_view prefix, std::string_view description) {
    for (bool is_taken = needs_prefix[columns_.size()]; is_taken;) {
      name.insert(0, prefix);
      is_taken = !taken_names.insert(toLowerCase(name)).second;
    }
    columns_.emplace_back(name, Unit(), description).label = name;
  };
  for (const std::string& name : trial_variable_names_) add_column(name, "trial_", kTrialVariableDescription);
  for (const std::string& name : subject_variable_names) add_column(name, "subject_", kSubjectVariableDescription);
}

std::vector<Cell> VariableColumns::makeCells(const Session* session, std::optional<std::size_t> trial_index) const {
  if (!session || columns_.empty()) return std::vector<Cell>(columns_.size());
  std::vector<Cell> cells;
  cells.reserve(columns_.size());
  for (const std::string& name : trial_variable_names_)
    cells.push_back(trial_index ? makeVariableCell(trial_variables_.at(session)[*trial_index].getValue(name)) : Cell());
  const Variables& subject_variables = study_->subjects.getVariables(session->record.header.subject);
  for (const std::string& name : study_->subjects.getVariableNames())
    cells.push_back(makeVariableCell(subject_variables.getValue(name)));
  return cells;
}

Cell makeVariableCell(const std::string& text) {
  if (text.empty()) return {};
  const auto number = parseNumber(text);
  if (!number || !std::isfinite(*number) || text == "-0" || std::format("{:.15g}", *number) != text) return text;
  return text.find_first_of(".e") == std::string::npos ? Cell(static_cast<std::int64_t>(*number)) : Cell(*number);
}

}  // namespace gazewright::analysis
