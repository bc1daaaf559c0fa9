#include "core/io/readers/table_columns.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>

#include "core/io/readers/column_inference.h"

namespace gazewright::inline core {
namespace {

// Returns "12" for "12.0", as pandas writes the integers of a column that has missing values.
std::string_view stripZeroDecimals(std::string_view id) {
  const std::size_t end = id.find_first_not_of("0123456789");
  return end > 0 && end < id.size() && (id.substr(end) == ".0" || id.substr(end) == ",0") ? id.substr(0, end) : id;
}

bool isTotalLabel(std::string_view cell) {
  constexpr std::array kLabels{"total", "totals", "grand total", "sum", "average", "mean"};
  return !cell.empty() && cell.front() >= 'A' && std::ranges::contains(kLabels, toLowerCase(cell));
}

}  // namespace

bool isMissingCell(std::string_view cell) {
  return cell.empty() || cell == "." || cell == "NA" || cell == "NaN" || cell == "nan";
}

TableColumns::TableColumns(const CsvReader& table, RecordingBuilder& builder)
    : table_(&table), builder_(&builder), columns_(table.getHeader().size()) {
  std::set<std::string_view> names;
  for (const auto& [name, column] : std::views::zip(table.getHeader(), columns_)) {
    // The columns of a table without a header are numbered.
    if (name.empty() || parseNumber(name) || !names.insert(name).second) column.usage = Usage::Unused;
  }
}

CsvReader::Column TableColumns::assign(std::string_view key, CsvReader::Column column) {
  if (!column || *column >= columns_.size()) return column;
  columns_[*column].usage = Usage::Assigned;
  builder_->reportMapping(key, table_->getHeader()[*column]);
  return column;
}

CsvReader::Column TableColumns::assign(ColumnRole role, CsvReader::Column column) {
  return assign(kColumnRoles[role], resolve(role, column));
}

CsvReader::Column TableColumns::resolve(ColumnRole role, CsvReader::Column column) {
  using enum ColumnRole;
  const auto& user_columns = builder_->getOptions().mapping.columns;
  if (user_columns.contains(role) && std::ranges::contains(std::array{Subject, Sitting, Trial, Image, Message}, role)) {
    const std::string& name = user_columns.at(role);
    const CsvReader::Column user_column = findColumnIndex(table_->getHeader(), name);
    if (user_column || name == ColumnMapping::kNone) {
      column = user_column;
    } else {
      builder_->addWarning(std::format("ignored {}={}, since there is no such column", kColumnRoles[role], name));
    }
  }
  if (column) builder_->reportMapping(kColumnRoles[role], table_->getHeader()[*column]);
  return column;
}

void TableColumns::assignEye(Eye eye, CsvReader::Column x, CsvReader::Column y, CsvReader::Column pupil,
                             CsvReader::Column valid) {
  const std::string prefix = eye == Eye::Mean ? "" : std::format("{}_", kEyes[eye]);
  assign(prefix + "x", x);
  assign(prefix + "y", y);
  assign(prefix + "pupil", pupil);
  assign(prefix + "valid", valid);
}

void TableColumns::excludeFromVariables(std::initializer_list<std::string_view> prefixes) {
  for (const auto& [name, column] : std::views::zip(table_->getHeader(), columns_)) {
    const std::string stem = ColumnName(name).stem;
    if (column.usage == Usage::Variable && name != builder_->getOptions().image_variable &&
        std::ranges::any_of(prefixes, [&](std::string_view prefix) { return stem.starts_with(prefix); }))
      column.usage = Usage::Unused;
  }
}

RecordedTrial* TableColumns::selectTrial(std::string_view id, std::string_view image, double time_ms) {
  RecordedTrial* new_trial = builder_->selectTrial(stripZeroDecimals(id), image, time_ms);
  total_row_count_ = isTotalLabel(table_->getText(0)) ? total_row_count_ + 1 : 0;
  current_trial_.reset();
  if (id.empty() && image.empty()) return new_trial;
  const Recording& recording = builder_->getRecording();
  const auto recording_index = static_cast<std::size_t>(&recording - builder_->getFile().recordings.data());
  current_trial_ = {recording_index, recording.trials.size() - 1};
  if (new_trial) {
    last_trial_entries_.resize(builder_->getFile().recordings.size());
    last_trial_entries_[recording_index] = trials_.size();
    trials_.push_back(*current_trial_);
  }
  const std::size_t entry_index = last_trial_entries_.at(recording_index);
  for (std::size_t column_index = 0; column_index < columns_.size(); ++column_index) {
    ColumnState& column = columns_[column_index];
    const std::string_view cell = column.usage == Usage::Variable ? table_->getText(column_index) : "";
    if (isMissingCell(cell)) continue;
    if (column.values.size() <= entry_index) column.values.resize(entry_index + 1);
    std::string& value = column.values[entry_index];
    if (value.empty()) value = cell;
    if (value != cell) column = {Usage::Unused};
  }
  return new_trial;
}

// A column with one value in the whole file may differ in the subject's next file, so only its name can decide.
bool TableColumns::isSubjectVariable(std::size_t column_index) const {
  const std::string& name = table_->getHeader()[column_index];
  if (!has_subject_variables_ || name == builder_->getOptions().image_variable) return false;
  std::map<std::string_view, std::string_view> values_by_subject;
  std::set<std::string_view> distinct_values;
  std::size_t value_count = 0;
  for (const auto& [trial, value] : std::views::zip(trials_, columns_[column_index].values)) {
    if (value.empty()) continue;
    const std::string& subject = builder_->getFile().recordings[trial.recording_index].subject;
    if (values_by_subject.try_emplace(subject, value).first->second != value) return false;
    distinct_values.insert(value);
    ++value_count;
  }
  constexpr std::array kSubjectStems{"age", "sex", "gender", "group", "handedness", "dominanteye", "diagnosis"};
  return std::ranges::contains(kSubjectStems, ColumnName(name).stem) ||
         (distinct_values.size() > 1 && value_count == trials_.size());
}

void TableColumns::storeVariable(std::size_t column_index, bool is_subject_variable) {
  const std::string& name = table_->getHeader()[column_index];
  for (const auto& [trial, value] : std::views::zip(trials_, columns_[column_index].values)) {
    if (value.empty()) continue;
    Recording& recording = builder_->getFile().recordings[trial.recording_index];
    Variables& variables =
        is_subject_variable ? recording.subject_variables : recording.trials.at(trial.trial_index).variables;
    variables[name] = table_->normalizeDecimalComma(value);
  }
}

void TableColumns::finish() {
  constexpr std::size_t kMaxVariables = 1000;
  if (total_row_count_ == 1)
    builder_->rejectFile("the last row is labelled as a total or mean, expected gaze; delete it");
  std::vector<std::string> unused_names;
  std::vector<std::string_view> trial_variables;
  std::vector<std::string_view> subject_variables;
  for (std::size_t column_index = 0; column_index < columns_.size(); ++column_index) {
    const ColumnState& column = columns_[column_index];
    const std::string& name = table_->getHeader()[column_index];
    if (column.usage == Usage::Assigned || name.empty()) continue;
    if (column.values.empty() || trial_variables.size() + subject_variables.size() == kMaxVariables) {
      unused_names.push_back(name);
      continue;
    }
    const bool is_subject_variable = isSubjectVariable(column_index);
    storeVariable(column_index, is_subject_variable);
    (is_subject_variable ? subject_variables : trial_variables).push_back(name);
  }
  if (!trial_variables.empty()) builder_->reportMapping("trial_variables", joinText(trial_variables, "; "));
  if (!subject_variables.empty()) builder_->reportMapping("subject_variables", joinText(subject_variables, "; "));
  builder_->reportUnusedColumns(unused_names);
}

}  // namespace gazewright::inline core
