#include "core/study/subject_table.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace gazewright::inline core {

const SubjectRow* SubjectTable::findRow(std::string_view subject) const {
  const auto entry = row_index_by_folded_id_.find(foldIdentifier(subject));
  return entry == row_index_by_folded_id_.end() ? nullptr : &rows_[entry->second];
}

const Variables& SubjectTable::getVariables(std::string_view subject) const {
  static const Variables no_variables;
  const SubjectRow* row = findRow(subject);
  return row ? row->variables : no_variables;
}

std::string SubjectTable::addVariable(std::string_view name) {
  name = trimWhitespace(name);
  if (std::ranges::contains(variable_names_, name)) return std::string(name);
  const std::string folded_name = foldIdentifier(name);
  if (folded_name.empty() || folded_name == "subject")
    throw Error("the variable name is \"{}\", but must not be empty or \"subject\"", name);
  const auto existing = std::ranges::find(variable_names_, folded_name, foldIdentifier);
  if (existing != variable_names_.end()) return *existing;
  for (SubjectRow& row : rows_) row.variables[name] = "";
  return variable_names_.emplace_back(name);
}

void SubjectTable::removeVariable(std::string_view name) {
  const auto existing = std::ranges::find(variable_names_, foldIdentifier(name), foldIdentifier);
  if (existing == variable_names_.end()) return;
  for (SubjectRow& row : rows_) row.variables.erase(*existing);
  variable_names_.erase(existing);
}

void SubjectTable::setVariables(const std::string& subject, const Variables& variables) {
  const auto [entry, is_new] = row_index_by_folded_id_.try_emplace(foldIdentifier(subject), rows_.size());
  if (is_new) {
    SubjectRow& row = rows_.emplace_back(SubjectRow{subject});
    for (const std::string& name : variable_names_) row.variables[name] = "";
  }
  for (const auto& [name, value] : variables) rows_[entry->second].variables[addVariable(name)] = value;
}

bool SubjectTable::removeSubject(std::string_view subject) {
  const auto removed = row_index_by_folded_id_.extract(foldIdentifier(subject));
  if (!removed) return false;
  rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(removed.mapped()));
  for (std::size_t& row_index : std::views::values(row_index_by_folded_id_)) {
    if (row_index > removed.mapped()) --row_index;
  }
  return true;
}

}  // namespace gazewright::inline core
