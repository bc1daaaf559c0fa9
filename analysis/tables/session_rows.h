#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/variable_columns.h"

// Helpers shared by the tables of the recorded data, which include excluded viewings.
namespace gazewright::analysis {

// Returns `subject` and `sitting`, then `inner_columns`, then `simulated`, then `last_columns`.
[[nodiscard]] static inline std::vector<Column> makeSessionColumns(std::vector<Column> inner_columns,
                                                                   std::initializer_list<Column> last_columns = {}) {
  inner_columns.insert(inner_columns.begin(), {columns::kSubject, columns::kSitting});
  inner_columns.push_back(columns::kSimulated);
  inner_columns.append_range(last_columns);
  return inner_columns;
}

// Writes the rows of a table with the columns of makeSessionColumns(), and appends the variables.
class SessionRowWriter {
 public:
  SessionRowWriter(const Analysis& analysis, const TableDefinition& table, TableSink& sink)
      : variables_(analysis.getStudy(), table), sink_(&sink) {}

  // `trial_index` is nullopt for a row that belongs to no trial.
  void addRow(const Session& session, std::optional<std::size_t> trial_index, std::initializer_list<Cell> inner_cells,
              std::initializer_list<Cell> last_cells = {}) {
    if (&session != session_ || trial_index != trial_index_)
      variable_cells_ = variables_.makeCells(&session, trial_index);
    session_ = &session;
    trial_index_ = trial_index;
    row_.assign({session.record.header.subject, session.record.header.sitting});
    row_.append_range(inner_cells);
    row_.emplace_back(session.record.header.simulated);
    row_.append_range(last_cells);
    row_.append_range(variable_cells_);
    sink_->appendRow(row_);
  }

 private:
  VariableColumns variables_;
  TableSink* sink_;
  const Session* session_ = nullptr;  // With `trial_index_`, the owner of `variable_cells_`.
  std::optional<std::size_t> trial_index_;
  std::vector<Cell> variable_cells_;
  std::vector<Cell> row_;
};

// Finds the viewing that was on the screen at each of a session's times, which must not decrease.
class ViewingCursor {
 public:
  explicit ViewingCursor(const Session& session) : session_(&session) {
    for (const Viewing& viewing : session.viewings)
      intervals_.push_back(getPresentationInterval(session.record.header, session.getPresentation(viewing)));
  }

  // Returns null between viewings.
  [[nodiscard]] const Viewing* advanceTo(double time_ms) {
    while (index_ < intervals_.size() && intervals_[index_].to_ms <= time_ms) ++index_;
    return index_ < intervals_.size() && intervals_[index_].from_ms <= time_ms ? &session_->viewings[index_] : nullptr;
  }

 private:
  const Session* session_;
  std::vector<Interval> intervals_;
  std::size_t index_ = 0;
};

void forEachSession(const Analysis& analysis, const Progress& progress, auto&& visit) {
  double completed_count = 0;
  for (const Session* session : analysis.getSelection().sessions) {
    visit(*session);
    progress.reportFraction(++completed_count / static_cast<double>(analysis.getSelection().sessions.size()));
  }
}

// Returns `member` invoked on `*value`, or an empty cell if `value` is null.
Cell makeOptionalCell(const auto& value, auto member) { return value ? Cell(std::invoke(member, *value)) : Cell(); }

}  // namespace gazewright::analysis
