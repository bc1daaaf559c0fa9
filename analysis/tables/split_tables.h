#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "core/base/table.h"

namespace gazewright::analysis {

// Joins the tables of the cells of a split. The result starts with a column for each variable that they lack.
class CellRowSink final : public TableSink {
 public:
  CellRowSink(const Split& split, TableSink& sink) : split_(&split), sink_(&sink) {}

  // Sets the cell of the rows that follow.
  void setCellIndex(std::size_t cell_index) { cell_index_ = cell_index; }
  // Only the first call has an effect.
  void setHeader(const std::vector<Column>& header) override;
  void appendRow(std::span<const Cell> cells) override;

 private:
  const Split* split_;
  TableSink* sink_;
  bool has_header_ = false;
  std::size_t cell_index_ = 0;
  std::vector<std::optional<std::size_t>> column_indices_;  // Per variable, the table's own column for it.
  std::vector<Cell> row_;
};

using TableWriter = std::function<void(const Analysis&, TableSink&, const Progress&)>;

// Calls `write` for each cell of `analysis`, or for `analysis` itself if it is not split, and writes one table through
// a CellRowSink. `write` must give every cell the same header.
void writeForEachCell(const Analysis& analysis, TableSink& sink, const Progress& progress, const TableWriter& write);

// Returns `tables`, of which there is one per cell of `split`, as one table like that of writeForEachCell(). It has the
// union of their columns, of which the first always corresponds.
[[nodiscard]] Table mergeCellTables(const Split& split, std::span<const Table> tables);

// Returns compute(cell_analysis, progress) for each cell of `analysis`, or for `analysis` itself if it is not split.
[[nodiscard]] auto computeForEachCell(const Analysis& analysis, const Progress& progress, const auto& compute) {
  std::vector<decltype(compute(analysis, progress))> results;
  results.reserve(analysis.getSplit().cells.size());
  analysis.forEachCell(progress, [&](std::size_t /*cell_index*/, const Analysis& cell, const Progress& step) {
    results.push_back(compute(cell, step));
  });
  return results;
}

}  // namespace gazewright::analysis
