#pragma once

#include <QTableView>
#include <memory>

#include "app/gui/widgets/job_group.h"
#include "core/base/table.h"

namespace gazewright::app {

// Read-only view of a Table. Clicking a header sorts by that column, and Ctrl+C copies the selected rows as CSV.
class TableView final : public QTableView {
 public:
  TableView();

  void setTable(Table table);
  void showTable(std::shared_ptr<const Table> table);
  [[nodiscard]] const Table& getTable() const;
  // Returns the cells displayed at view index `row`, after sorting.
  [[nodiscard]] const std::vector<Cell>& getRowCells(int row) const;
  // Sets the `text` shown while the table has no rows.
  void setPlaceholder(const QString& text);
  // Prompts for a path (default `name`.csv), and writes the table at full precision in the background.
  void exportCsv(const QString& name);
  // Returns true while a save or copy job is running.
  [[nodiscard]] bool isBusy() const { return jobs_.getActivity().has_value(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  class Model;

  void copySelection(const std::function<std::string(const Table&)>& encode);

  Model* model_;
  QString placeholder_;
  Jobs jobs_;
  JobGroup save_jobs_{jobs_, this};
  Jobs::Handle copy_handle_;
};

}  // namespace gazewright::app
