#include "app/gui/widgets/table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <set>

#include "analysis/tables/table_format.h"
#include "app/controller/qt_strings.h"
#include "app/controller/threads.h"
#include "core/base/csv_writer.h"

namespace gazewright::app {

class TableView::Model final : public QAbstractTableModel {
 public:
  // Sorting more rows would block the GUI thread noticeably.
  static constexpr std::size_t kMaxSortableRows = 100'000;

  using QAbstractTableModel::QAbstractTableModel;
  ~Model() override { releaseInBackground(std::move(table_)); }

  void setTable(std::shared_ptr<const Table> table) {
    beginResetModel();
    releaseInBackground(std::exchange(table_, std::move(table)));
    row_order_.assign_range(std::views::iota(0UZ, table_->rows.size()));
    endResetModel();
  }

  [[nodiscard]] const std::shared_ptr<const Table>& getTable() const { return table_; }
  [[nodiscard]] const std::vector<std::size_t>& getRowOrder() const { return row_order_; }
  [[nodiscard]] const std::vector<Cell>& getRowCells(int row) const { return table_->rows[row_order_[row]]; }
  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(row_order_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(table_->columns.size());
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= std::ssize(table_->columns)) return {};
    const Column& column = table_->columns[section];
    if (role == Qt::DisplayRole) return toQString(analysis::formatColumnTitle(column));
    return role == Qt::ToolTipRole ? escapeToolTip(toQString(column.description)) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const Cell& cell = getRowCells(index.row())[index.column()];
    const bool is_text = std::holds_alternative<std::string>(cell.value);
    if (role == Qt::DisplayRole) return toQString(analysis::formatCell(cell, table_->columns[index.column()].unit));
    if (role != Qt::TextAlignmentRole) return {};
    return QVariant::fromValue(Qt::AlignVCenter | (is_text ? Qt::AlignLeft : Qt::AlignRight));
  }

  // Missing values sort last in both directions.
  void sort(int column, Qt::SortOrder order) override {
    if (column < 0 || column >= std::ssize(table_->columns) || row_order_.size() > kMaxSortableRows) return;
    std::vector<std::pair<double, std::string_view>> keys;
    for (const auto& row : table_->rows) {
      const auto* text = std::get_if<std::string>(&row[column].value);
      keys.emplace_back(analysis::getCellNumber(row[column]).value_or(0), text ? std::string_view(*text) : "");
    }
    beginResetModel();
    const auto missing_rows = std::ranges::stable_partition(row_order_, [&](std::size_t row) {
      return !keys[row].second.empty() || analysis::getCellNumber(table_->rows[row][column]).has_value();
    });
    std::stable_sort(row_order_.begin(), missing_rows.begin(), [&](std::size_t a, std::size_t b) {
      return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
    endResetModel();
  }

 private:
  std::shared_ptr<const Table> table_ = std::make_shared<const Table>();
  std::vector<std::size_t> row_order_;
};

TableView::TableView() : model_(new Model(this)) {
  setModel(model_);
  setProperty("role", "results");
  setAlternatingRowColors(true);
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  setWordWrap(false);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 13);
  horizontalHeader()->setResizeContentsPrecision(40);
  horizontalHeader()->setMinimumSectionSize(52);
  // With the shared selection model, every header repaint would scan all rows to test whether a column is selected.
  horizontalHeader()->setSelectionModel(new QItemSelectionModel(model_, this));
  horizontalHeader()->setMaximumSectionSize(420);
  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
    horizontalHeader()->setSortIndicatorShown(getTable().rows.size() <= Model::kMaxSortableRows);
    model_->sort(column, horizontalHeader()->sortIndicatorOrder());
  });
}

void TableView::setTable(Table table) { showTable(std::make_shared<const Table>(std::move(table))); }

void TableView::showTable(std::shared_ptr<const Table> table) {
  horizontalHeader()->setSortIndicatorShown(false);
  model_->setTable(std::move(table));
  resizeColumnsToContents();
}

const Table& TableView::getTable() const { return *model_->getTable(); }

const std::vector<Cell>& TableView::getRowCells(int row) const { return model_->getRowCells(row); }

void TableView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

void TableView::exportCsv(const QString& name) {
  const auto table = model_->getTable();  // The table may be replaced while the dialog is open.
  save_jobs_.saveFile(promptForSavePath(this, name, "csv"),
                      [table](const ByteSink& sink, const Progress&) { sink(toCsv(*table)); });
}

void TableView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (!getTable().rows.empty()) return;
  QPainter painter(viewport());
  painter.setPen(palette().placeholderText().color());
  painter.drawText(viewport()->rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

void TableView::keyPressEvent(QKeyEvent* event) {
  event->matches(QKeySequence::Copy) ? copySelection(toCsv) : QTableView::keyPressEvent(event);
}

void TableView::copySelection(const std::function<std::string(const Table&)>& encode) {
  std::vector<int> selected_rows;
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    for (int view_row = range.top(); view_row <= range.bottom(); ++view_row) selected_rows.push_back(view_row);
  }
  const auto encode_selection = [displayed_table = model_->getTable(), row_order = model_->getRowOrder(), selected_rows,
                                 encode](const Progress&) {
    Table selected_table(displayed_table->columns);
    for (const int view_row : std::set(selected_rows.begin(), selected_rows.end()))
      selected_table.appendRow(displayed_table->rows[row_order[view_row]]);
    return toQString(encode(selected_table));
  };
  copy_handle_ = jobs_.startJob(
      "Copying", encode_selection, [](const QString& text) { QGuiApplication::clipboard()->setText(text); },
      std::bind_front(showError, this));
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
  if (getTable().rows.empty()) return;
  QMenu menu(this);
  menu.addAction("Save as CSV…", [this] { exportCsv("table"); });
  menu.addAction("Copy selected rows as LaTeX", [this] { copySelection(analysis::toLatex); })
      ->setEnabled(selectionModel()->hasSelection());
  menu.exec(event->globalPos());
}

}  // namespace gazewright::app
