#include "app/gui/widgets/spreadsheet.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <utility>
#include <vector>

#include "app/controller/qt_strings.h"
#include "app/gui/widgets/messages.h"

namespace gazewright::app {

Spreadsheet::Spreadsheet(QString placeholder) : placeholder_(std::move(placeholder)) {
  setProperty("role", "results");
  setWordWrap(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 13);
  horizontalHeader()->setMaximumSectionSize(320);
  horizontalHeader()->setResizeContentsPrecision(40);
}

QRect Spreadsheet::getSelectionBounds() const {
  QRect bounds;
  for (const QItemSelectionRange& range : selectionModel()->selection())
    bounds |= QRect(range.left(), range.top(), range.width(), range.height());
  return bounds;
}

void Spreadsheet::copyCells() const {
  const QRect bounds = getSelectionBounds();
  CellBlock rows;
  for (int row = bounds.top(); row <= bounds.bottom(); ++row) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (int column = bounds.left(); column <= bounds.right(); ++column)
      cells.push_back(model()->index(row, column).data(Qt::EditRole).toString().toStdString());
  }
  if (!rows.empty()) QGuiApplication::clipboard()->setText(toQString(formatClipboardCells(rows)));
}

void Spreadsheet::pasteCells() {
  runOrShowError(this, [this] {
    const CellBlock rows = parseClipboardCells(QGuiApplication::clipboard()->text().toStdString());
    if (!rows.empty()) pasteBlock(rows, getSelectionBounds());
  });
}

void Spreadsheet::commitOpenEditor() {
  QWidget* editor = indexWidget(currentIndex());
  if (!editor) return;
  commitData(editor);
  closeEditor(editor, QAbstractItemDelegate::NoHint);
}

void Spreadsheet::clearCells() {
  runOrShowError(this, [this] { fillSelection(""); });
}

void Spreadsheet::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copyCells();
  if (event->matches(QKeySequence::Paste)) return pasteCells();
  if (event->matches(QKeySequence::Delete)) return clearCells();
  QTableView::keyPressEvent(event);
}

void Spreadsheet::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
  QTableView::closeEditor(editor, hint);
  const QModelIndex next_index = currentIndex().siblingAtRow(currentIndex().row() + 1);
  if (hint == QAbstractItemDelegate::SubmitModelCache && next_index.isValid()) setCurrentIndex(next_index);
}

void Spreadsheet::contextMenuEvent(QContextMenuEvent* event) {
  const bool has_selection = selectionModel()->hasSelection();
  QMenu menu(this);
  menu.addAction("Copy", [this] { copyCells(); })->setEnabled(has_selection);
  menu.addAction("Paste", [this] { pasteCells(); });
  menu.addAction("Clear", [this] { clearCells(); })->setEnabled(has_selection);
  extendContextMenu(menu);
  menu.exec(event->globalPos());
}

void Spreadsheet::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model()->rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(palette().placeholderText().color());
  painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

}  // namespace gazewright::app
