#pragma once

#include <QMenu>
#include <QTableView>
#include <string>

#include "app/controller/clipboard_cells.h"

namespace gazewright::app {

// A table view with a spreadsheet's keys: copy, paste, Delete to clear, and Return to move down. Rectangles are in
// cells, with the column as x and the row as y.
class Spreadsheet : public QTableView {
 public:
  // `placeholder` is shown while there are no rows.
  explicit Spreadsheet(QString placeholder);

  // Shows the error if the cells are rejected.
  void pasteCells();
  // Stores the text that is being typed into a cell, if there is one.
  void commitOpenEditor();

 protected:
  // Pastes `rows`, which is not empty. `selection_bounds` is empty if nothing is selected. May throw Error.
  virtual void pasteBlock(const CellBlock& rows, const QRect& selection_bounds) = 0;
  virtual void fillSelection(const std::string& value) = 0;
  virtual void extendContextMenu(QMenu& /*menu*/) {}

  void keyPressEvent(QKeyEvent* event) override;
  void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] QRect getSelectionBounds() const;
  void copyCells() const;
  void clearCells();

  QString placeholder_;
};

}  // namespace gazewright::app
