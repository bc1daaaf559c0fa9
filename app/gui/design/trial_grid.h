#pragma once

#include <QMenu>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/controller/design/design_document.h"
#include "app/gui/widgets/spreadsheet.h"
#include "core/study/design_problem.h"

namespace gazewright::app {

// The trials of a document as a spreadsheet. A paste adds rows as needed, and also columns if it has a header row.
class TrialGrid final : public Spreadsheet {
 public:
  explicit TrialGrid(DesignDocument& document);

  // Shows the document's current trials. Retains the selection if only cells differ.
  void refreshContent();
  // Marks the cells that `problems` name.
  void setProblems(std::span<const DesignProblem> problems);
  // Selects the column `trial` if `column` is not shown.
  void selectCell(std::size_t row_index, const std::string& column);
  // Pastes the clipboard as a table with a header row, from the first trial on.
  void pasteTable();

  [[nodiscard]] const std::vector<std::string>& getColumns() const;
  [[nodiscard]] std::optional<std::string> getCurrentColumn() const;
  // Returns the rows that have a selected cell, in ascending order.
  [[nodiscard]] std::vector<std::size_t> getSelectedRows() const;

  std::function<void(QMenu&)> on_context_menu = [](QMenu&) {};

 private:
  class Model;

  void pasteBlock(const CellBlock& rows, const QRect& selection_bounds) override;
  void fillSelection(const std::string& value) override;
  void extendContextMenu(QMenu& menu) override { on_context_menu(menu); }

  DesignDocument* document_;
  Model* model_;
};

}  // namespace gazewright::app
