#include "app/gui/design/trial_grid.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QTimer>
#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <utility>

#include "app/controller/design/trial_table.h"
#include "app/gui/widgets/messages.h"
#include "app/gui/widgets/theme.h"
#include "core/base/text.h"

namespace gazewright::app {

class TrialGrid::Model final : public QAbstractTableModel {
 public:
  Model(DesignDocument& document, TrialGrid* grid) : QAbstractTableModel(grid), document_(&document), grid_(grid) {}

  [[nodiscard]] const std::vector<std::string>& getColumns() const { return columns_; }

  // Returns whether the rows or columns have changed.
  bool refreshContent() {
    std::vector<std::string> columns = listTrialColumns(document_->getProtocol(), document_->getTrials());
    if (columns == columns_ && document_->getTrials().size() == trials_->size()) {
      if (std::exchange(trials_, document_->getSharedTrials()) != trials_) grid_->viewport()->update();
      return false;
    }
    beginResetModel();
    columns_ = std::move(columns);
    trials_ = document_->getSharedTrials();
    endResetModel();
    return true;
  }

  void setProblems(std::span<const DesignProblem> problems) {
    problem_messages_.clear();
    for (const DesignProblem& problem : problems) {
      if (!problem.trial_number) continue;
      const std::string column = foldIdentifier(problem.column.empty() ? kTrialNumberColumn : problem.column);
      problem_messages_.try_emplace({*problem.trial_number, column}, toQString(problem.formatMessage()));
    }
    grid_->viewport()->update();
  }

  // Ignores the cells of the column `trial`.
  void setCells(const QModelIndexList& cells, const std::string& value) {
    const auto set_cells = [&](ProtocolFiles& files) {
      for (const QModelIndex& cell : cells) {
        if (!isColumn(cell, kTrialNumberColumn))
          setTrialCell(files.trials.at(cell.row()), columns_[cell.column()], value);
      }
      alignVariables(files.trials);
    };
    document_->applyEdit("editing " + toQString(formatCount(cells.size(), "cell")), set_cells);
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(trials_->size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
  }
  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& cell) const override {
    if (!cell.isValid() || isColumn(cell, kTrialNumberColumn)) return QAbstractTableModel::flags(cell);
    return QAbstractTableModel::flags(cell) |
           (isColumn(cell, kPracticeColumn) ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount({})) return {};
    if (role == Qt::TextAlignmentRole) return QVariant::fromValue(Qt::AlignVCenter | Qt::AlignLeft);
    return role == Qt::DisplayRole ? toQString(columns_[section]) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
    const Trial& trial = (*trials_)[cell.row()];
    switch (role) {
      case Qt::DisplayRole:
        return isColumn(cell, kPracticeColumn) ? QVariant() : data(cell, Qt::EditRole);
      case Qt::EditRole:
        return toQString(trial.findCell(columns_[cell.column()]).value_or(""));
      case Qt::CheckStateRole:
        return isColumn(cell, kPracticeColumn) ? QVariant(trial.practice ? Qt::Checked : Qt::Unchecked) : QVariant();
      case Qt::ForegroundRole:
        return isColumn(cell, kTrialNumberColumn) ? getWindowPalette().muted : QVariant();
      case Qt::BackgroundRole:
        return getProblemMessage(cell).isEmpty() ? QVariant() : QColor(0xe0, 0x3a, 0x2e, 70);
      case Qt::ToolTipRole:
        return escapeToolTip(getProblemMessage(cell));
      default:
        return {};
    }
  }

  bool setData(const QModelIndex& cell, const QVariant& value, int role) override {
    std::string text = value.toString().toStdString();
    if (role == Qt::CheckStateRole) text = value.toInt() == Qt::Checked ? "1" : "0";
    try {
      setCells({cell}, text);
      return true;
    } catch (const Error& error) {
      // A modal box would take the focus from the cell's editor, which would then commit again.
      QTimer::singleShot(0, grid_, [grid = grid_, message = QString(error.what())] { showError(grid, message); });
      return false;
    }
  }

 private:
  [[nodiscard]] bool isColumn(const QModelIndex& cell, std::string_view name) const {
    return columns_[cell.column()] == name;
  }

  [[nodiscard]] QString getProblemMessage(const QModelIndex& cell) const {
    if (problem_messages_.empty()) return {};
    const auto entry = problem_messages_.find({(*trials_)[cell.row()].number, foldIdentifier(columns_[cell.column()])});
    return entry == problem_messages_.end() ? QString() : entry->second;
  }

  DesignDocument* document_;
  TrialGrid* grid_;
  std::shared_ptr<const std::vector<Trial>> trials_ = std::make_shared<const std::vector<Trial>>();
  std::vector<std::string> columns_;
  std::map<std::pair<int, std::string>, QString> problem_messages_;  // By trial number and folded column name.
};

TrialGrid::TrialGrid(DesignDocument& document)
    : Spreadsheet("No trials yet.\nAdd images, or copy a table with a header row in a spreadsheet and paste it here."),
      document_(&document),
      model_(new Model(document, this)) {
  setObjectName("trials");
  setModel(model_);
  setProperty("role", "");  // With the padding of that role, the style draws each check box twice.
  horizontalHeader()->setMinimumSectionSize(72);
}

void TrialGrid::refreshContent() {
  const QModelIndex current_cell = currentIndex();
  if (!model_->refreshContent()) return;
  resizeColumnsToContents();
  if (current_cell.isValid()) {
    setCurrentIndex(model_->index(std::min(current_cell.row(), model_->rowCount({}) - 1),
                                  std::min(current_cell.column(), model_->columnCount({}) - 1)));
  }
}

void TrialGrid::setProblems(std::span<const DesignProblem> problems) { model_->setProblems(problems); }

void TrialGrid::selectCell(std::size_t row_index, const std::string& column) {
  const auto found = std::ranges::find_if(getColumns(), std::bind_front(isSameColumn, column));
  const auto column_index = found == getColumns().end() ? 0 : found - getColumns().begin();
  setCurrentIndex(model_->index(static_cast<int>(row_index), static_cast<int>(column_index)));
  scrollTo(currentIndex());
  setFocus();
}

const std::vector<std::string>& TrialGrid::getColumns() const { return model_->getColumns(); }

std::optional<std::string> TrialGrid::getCurrentColumn() const {
  return currentIndex().isValid() ? std::optional(getColumns()[currentIndex().column()]) : std::nullopt;
}

std::vector<std::size_t> TrialGrid::getSelectedRows() const {
  std::set<std::size_t> rows;
  for (const QItemSelectionRange& range : selectionModel()->selection())
    rows.insert_range(std::views::iota(range.top(), range.bottom() + 1));
  return {std::from_range, rows};
}

void TrialGrid::fillSelection(const std::string& value) { model_->setCells(selectedIndexes(), value); }

void TrialGrid::pasteTable() {
  clearSelection();
  if (QGuiApplication::clipboard()->text().isEmpty())
    return showError(this, "The clipboard is empty. Copy a table with its header row in a spreadsheet first.");
  pasteCells();
}

void TrialGrid::pasteBlock(const CellBlock& rows, const QRect& selection_bounds) {
  const bool has_selection = !selection_bounds.isEmpty();
  if (has_selection && rows.size() == 1 && rows[0].size() == 1) return fillSelection(rows[0][0]);
  const std::size_t first_row_index = has_selection ? selection_bounds.top() : 0;
  const std::vector<std::string> columns(getColumns().begin() + selection_bounds.left(), getColumns().end());
  const bool has_header = !has_selection || (rows.size() > 1 && isSameColumn(rows[0][0], columns[0]));
  const int next_number = document_->getNextTrialNumber();
  const std::size_t previous_count = document_->getTrials().size();
  document_->applyEdit("pasting", [&](ProtocolFiles& files) {
    has_header ? pasteTrialTable(files.trials, rows, first_row_index, next_number)
               : pasteTrialCells(files.trials, rows, columns, first_row_index, next_number);
  });
  resizeColumnsToContents();
  showStatusMessage(
      this, toQString(std::format("Pasted {}, which added {}.", formatCount(rows.size() - (has_header ? 1 : 0), "row"),
                                  formatCount(document_->getTrials().size() - previous_count, "trial"))));
}

}  // namespace gazewright::app
