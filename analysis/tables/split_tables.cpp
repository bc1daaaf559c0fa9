#include "analysis/tables/split_tables.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/variable_columns.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

// Returns whether `column` has the value of `variable` in every row of a subject's data.
bool holdsVariable(const Column& column, const Variable& variable) {
  switch (variable.source) {
    case Variable::Source::TrialColumn:
      return column.name == variable.name && column.description == kTrialVariableDescription;
    case Variable::Source::SubjectColumn:
      return column.name == variable.name && column.description == kSubjectVariableDescription;
    case Variable::Source::Sitting:
      return column == columns::kSitting;
    case Variable::Source::Trial:
      return column == columns::kTrial;
    default:
      return false;
  }
}

}  // namespace

void CellRowSink::setHeader(const std::vector<Column>& header) {
  if (std::exchange(has_header_, true)) return;
  const auto get_lower_name = [](const Column& column) { return toLowerCase(column.name); };
  std::vector<Column> full_header;
  for (const Variable& variable : split_->variables) {
    const auto column =
        std::ranges::find_if(header, [&](const Column& other) { return holdsVariable(other, variable); });
    column_indices_.push_back(column == header.end() ? std::nullopt
                                                     : std::optional<std::size_t>(column - header.begin()));
    if (column != header.end()) continue;
    std::string name = variable.name;
    while (std::ranges::contains(header, toLowerCase(name), get_lower_name)) name.insert(0, "by_");
    full_header.emplace_back(name, Unit(), "The value of a variable by which the data was split").label = name;
  }
  full_header.append_range(header);
  sink_->setHeader(full_header);
}

void CellRowSink::appendRow(std::span<const Cell> cells) {
  if (column_indices_.empty()) return sink_->appendRow(cells);
  const auto values = std::views::zip(column_indices_, split_->cells[cell_index_].values);
  row_.clear();
  for (const auto& [column_index, value] : values) {
    if (!column_index) row_.push_back(makeVariableCell(value));
  }
  const std::size_t prefix_size = row_.size();
  row_.append_range(cells);
  // A model's rows and pooled rows have no variables of their own.
  for (const auto& [column_index, value] : values) {
    if (column_index) row_[prefix_size + *column_index] = makeVariableCell(value);
  }
  sink_->appendRow(row_);
}

void writeForEachCell(const Analysis& analysis, TableSink& sink, const Progress& progress, const TableWriter& write) {
  if (!analysis.isSplit()) return write(analysis, sink, progress);
  CellRowSink cell_rows(analysis.getSplit(), sink);
  analysis.forEachCell(progress, [&](std::size_t cell_index, const Analysis& cell, const Progress& step) {
    cell_rows.setCellIndex(cell_index);
    write(cell, cell_rows, step);
  });
}

Table mergeCellTables(const Split& split, std::span<const Table> tables) {
  if (split.variables.empty()) return tables.front();
  std::vector<Column> header{tables.front().columns.front()};
  std::vector<std::vector<std::size_t>> merged_indices;  // By table, then by its column.
  merged_indices.reserve(tables.size());
  for (const Table& table : tables) {
    std::vector<std::size_t>& indices = merged_indices.emplace_back(1, 0);
    for (const Column& column : table.columns | std::views::drop(1)) {
      indices.push_back(std::find(header.begin() + 1, header.end(), column) - header.begin());
      if (indices.back() == header.size()) header.push_back(column);
    }
  }
  Table merged;
  CellRowSink cell_rows(split, merged);
  cell_rows.setHeader(header);
  for (std::size_t cell_index = 0; cell_index < tables.size(); ++cell_index) {
    cell_rows.setCellIndex(cell_index);
    for (const std::vector<Cell>& row : tables[cell_index].rows) {
      std::vector<Cell> merged_row(header.size());
      for (const auto& [index, cell] : std::views::zip(merged_indices[cell_index], row)) merged_row[index] = cell;
      cell_rows.appendRow(merged_row);
    }
  }
  return merged;
}

}  // namespace gazewright::analysis
