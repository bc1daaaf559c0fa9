#include "app/gui/widgets/subject_grid.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/tables/table_format.h"
#include "app/controller/qt_strings.h"
#include "app/controller/subject_overview.h"
#include "app/gui/widgets/messages.h"
#include "app/gui/widgets/theme.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace gazewright::app {

class SubjectGrid::Model final : public QAbstractTableModel {
 public:
  using CellValues = std::vector<std::pair<QModelIndex, std::string>>;

  Model(ChangeCallback on_changed, QObject* parent) : QAbstractTableModel(parent), on_changed_(std::move(on_changed)) {}

  [[nodiscard]] static bool isVariableColumn(int column) { return column >= kSubjectSummaryColumnCount; }
  [[nodiscard]] const std::string& getColumnName(int column) const { return table_.columns[column].name; }
  [[nodiscard]] std::string getText(int row, int column) const {
    const Cell& cell = table_.rows[row][column];
    const auto* text = std::get_if<std::string>(&cell.value);
    return text ? *text : analysis::formatCell(cell);
  }

  // Returns whether the rows or columns have changed.
  bool setTable(Table table) {
    const auto get_id = [](const std::vector<Cell>& cells) -> const Cell& { return cells.front(); };
    if (table.columns != table_.columns || !std::ranges::equal(table.rows, table_.rows, {}, get_id, get_id)) {
      beginResetModel();
      table_ = std::move(table);
      endResetModel();
      return true;
    }
    for (int row = 0; row < rowCount({}); ++row) {
      for (int column = 0; column < columnCount({}); ++column) setCell(index(row, column), table.rows[row][column]);
    }
    return false;
  }

  // Reports all changes as one edit. Ignores the summary columns.
  void setValues(const CellValues& values) {
    std::vector<SubjectValueChange> changes;
    for (const auto& [cell_index, text] : values) {
      std::string value(trimWhitespace(text));
      std::string previous_value = getText(cell_index.row(), cell_index.column());
      if (!isVariableColumn(cell_index.column()) || value == previous_value) continue;
      setCell(cell_index, value);
      changes.push_back({getText(cell_index.row(), 0), getColumnName(cell_index.column()), std::move(previous_value),
                         std::move(value)});
    }
    if (!changes.empty()) on_changed_(std::move(changes));
  }

  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(table_.rows.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(table_.columns.size());
  }
  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& cell_index) const override {
    return QAbstractTableModel::flags(cell_index).setFlag(Qt::ItemIsEditable, isVariableColumn(cell_index.column()));
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount({})) return {};
    QString title = toQString(getColumnName(section));
    if (!isVariableColumn(section)) title[0] = title[0].toUpper();
    if (role == Qt::DisplayRole) return title;
    if (role == Qt::TextAlignmentRole) return getAlignment(section);
    return role == Qt::ToolTipRole ? escapeToolTip(toQString(table_.columns[section].description)) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& cell_index, int role) const override {
    const int column = cell_index.column();
    switch (role) {
      case Qt::DisplayRole:
      case Qt::EditRole:
        return toQString(getText(cell_index.row(), column));
      case Qt::TextAlignmentRole:
        return getAlignment(column);
      case Qt::ForegroundRole:
        return column == 0 || isVariableColumn(column) ? QVariant() : getWindowPalette().muted;
      case Qt::BackgroundRole:
        return isVariableColumn(column) ? QVariant() : QGuiApplication::palette().alternateBase();
      default:
        return {};
    }
  }

  bool setData(const QModelIndex& cell_index, const QVariant& value, int role) override {
    if (role == Qt::EditRole) setValues({{cell_index, value.toString().toStdString()}});
    return role == Qt::EditRole;
  }

 private:
  [[nodiscard]] QVariant getAlignment(int column) const {
    const bool is_count = !table_.rows.empty() && analysis::getCellNumber(table_.rows[0][column]);
    return QVariant::fromValue(Qt::AlignVCenter | (is_count ? Qt::AlignHCenter : Qt::AlignLeft));
  }

  // Signals only a real change, because the signal resets the text of an editor that is open on the cell.
  void setCell(const QModelIndex& cell_index, const Cell& cell) {
    if (std::exchange(table_.rows[cell_index.row()][cell_index.column()], cell) != cell)
      Q_EMIT dataChanged(cell_index, cell_index);
  }

  ChangeCallback on_changed_;
  Table table_;
};

SubjectGrid::SubjectGrid(ChangeCallback on_changed)
    : Spreadsheet("No subjects yet. Plan groups of subjects, run a subject, or import recordings."),
      model_(new Model(std::move(on_changed), this)) {
  setObjectName("subject grid");
  setModel(model_);
  horizontalHeader()->setMinimumSectionSize(104);
}

void SubjectGrid::setOverview(Table overview) {
  if (model_->setTable(std::move(overview))) resizeColumnsToContents();
}

std::optional<std::string> SubjectGrid::getCurrentSubject() const {
  return currentIndex().isValid() ? std::optional(model_->getText(currentIndex().row(), 0)) : std::nullopt;
}

std::optional<std::string> SubjectGrid::getCurrentVariable() const {
  const int column = currentIndex().column();
  return Model::isVariableColumn(column) ? std::optional(model_->getColumnName(column)) : std::nullopt;
}

void SubjectGrid::fillSelection(const std::string& value) {
  Model::CellValues values;
  for (const QModelIndex& cell_index : selectedIndexes()) values.emplace_back(cell_index, value);
  model_->setValues(values);
}

void SubjectGrid::pasteBlock(const CellBlock& rows, const QRect& selection_bounds) {
  if (selection_bounds.isEmpty() || !Model::isVariableColumn(selection_bounds.left()))
    throw Error("Select the first target cell in a variable's column, and paste again.");
  if (rows.size() == 1 && rows[0].size() == 1) return fillSelection(rows[0][0]);
  const std::size_t column_count = std::ranges::max(rows | std::views::transform(std::ranges::size));
  const std::size_t max_row_count = model_->rowCount({}) - selection_bounds.top();
  const std::size_t max_column_count = model_->columnCount({}) - selection_bounds.left();
  if (rows.size() > max_row_count || column_count > max_column_count) {
    throw Error("The clipboard has {} and {}, but only {} and {} follow the selected cell. Nothing was pasted.",
                formatCount(rows.size(), "row"), formatCount(column_count, "column"), formatCount(max_row_count, "row"),
                formatCount(max_column_count, "column"));
  }
  Model::CellValues values;
  for (int row = selection_bounds.top(); const std::vector<std::string>& cells : rows) {
    for (int column = selection_bounds.left(); const std::string& text : cells)
      values.emplace_back(model_->index(row, column++), text);
    ++row;
  }
  model_->setValues(values);
}

}  // namespace gazewright::app
