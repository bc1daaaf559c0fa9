#pragma once

#include "analysis/evaluation/analysis.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/variable_columns.h"
#include "core/base/parallel_ordered.h"
#include "core/base/table.h"

// Helpers shared by the scanpath-based tables.
namespace gazewright::analysis {

// Returns `own_columns` followed by those that identify a scanpath's trial, and by `last_columns`.
[[nodiscard]] static inline std::vector<Column> makeScanpathColumns(std::vector<Column> own_columns,
                                                                    const std::vector<Column>& last_columns = {}) {
  own_columns.insert(own_columns.end(), {columns::kSitting, columns::kTrial, columns::kDisplay, columns::kViewer});
  own_columns.append_range(last_columns);
  return own_columns;
}

// Completes the rows of one scanpath with the cells that makeScanpathColumns() adds, and with the variables.
class ScanpathRowSink final : public TableSink {
 public:
  // For rows that belong to no scanpath.
  ScanpathRowSink(TableSink& sink, const VariableColumns& variables) : ScanpathRowSink(sink, variables, {}, nullptr) {}
  // `source` is null for a model.
  ScanpathRowSink(TableSink& sink, const VariableColumns& variables, const Viewer& viewer, const ScanpathSource* source)
      : sink_(&sink), suffix_(3) {
    if (source) {
      const Session& session = *source->session;
      suffix_ = {session.record.header.sitting, session.getTrial(*source->viewing).number,
                 getDisplayNumber(session, *source->viewing)};
    }
    suffix_.emplace_back(viewer.formatLabel());
    variable_cells_ =
        source ? variables.makeCells(source->session, source->viewing->trial_index) : variables.makeCells(nullptr, {});
  }

  ScanpathRowSink(TableSink& sink, const VariableColumns& variables, const SelectedViewing& viewing)
      : ScanpathRowSink(sink, variables, viewing.getScanpath().viewer,
                        &viewing.image->sources[viewing.scanpath_index]) {}

  void setHeader(const std::vector<Column>& header) override { sink_->setHeader(header); }
  void appendRow(std::span<const Cell> cells) override { appendRowParts(cells, {}); }
  // `last_cells` are those of the `last_columns` of makeScanpathColumns().
  void appendRowParts(std::span<const Cell> cells, std::span<const Cell> last_cells) {
    row_.assign_range(cells);
    row_.append_range(suffix_);
    row_.append_range(last_cells);
    row_.append_range(variable_cells_);
    sink_->appendRow(row_);
  }
  // Appends `cells`, followed by missing values in the other columns of `table`.
  void appendPaddedRow(std::vector<Cell> cells, const TableDefinition& table) {
    cells.resize(table.columns.size());
    cells.append_range(variable_cells_);
    sink_->appendRow(cells);
  }

 private:
  TableSink* sink_;
  std::vector<Cell> suffix_;
  std::vector<Cell> variable_cells_;
  std::vector<Cell> row_;
};

// Calls write(index, rows) in parallel for each index below `count`, and appends the rows to `sink` in index order.
void writeInOrder(std::size_t count, TableSink& sink, const Progress& progress, const auto& write) {
  constexpr std::size_t kBatchSize = 128;
  const auto compute_rows = [&](std::size_t index) {
    Table rows;
    write(index, rows);
    return rows;
  };
  const auto append_rows = [&](const Table& part) {
    for (const auto& row : part.rows) sink.appendRow(row);
  };
  parallelMapOrdered(count, kBatchSize, compute_rows, append_rows, progress);
}

// Calls write(coded_image, path, rows) for each subject's scanpath and each model's typical-length scanpath.
// `table` has the columns of makeScanpathColumns(), and `write` adds only its own.
void writeForEachPath(const Analysis& analysis, const TableDefinition& table, TableSink& sink, const Progress& progress,
                      const auto& write) {
  const VariableColumns variables(analysis.getStudy(), table);
  writeInOrder(analysis.getImages().size(), sink, progress, [&](std::size_t index, TableSink& rows) {
    const auto& [coded, model_samples] = analysis.getImages()[index];
    const auto write_path = [&](const CodedPath& path) {
      ScanpathRowSink path_rows(rows, variables, path.path.viewer, coded.findSource(path));
      write(coded, path, path_rows);
    };
    for (const CodedPath& path : coded.getSubjectPaths()) write_path(path);
    for (const CodedPath& model_sample : model_samples) {
      // A model without times has no scanpath in a time window.
      if (!model_sample.path.fixations.empty()) write_path(coded.truncateToTypicalLength(model_sample));
    }
  });
}

}  // namespace gazewright::analysis
