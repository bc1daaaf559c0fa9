#pragma once

#include "app/charts/summary_charts.h"
#include "app/gui/pages/page.h"
#include "app/gui/widgets/figure_view.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {

// Shows a table of the `export` command, with a selector if `table_options` has several entries.
class TablePage : public Page {
 public:
  struct TableOption {
    const analysis::TableDefinition* table;
    QString label;
    const ChartDefinition* chart = nullptr;  // Only Qt Charts figures are shown beside their table.
  };

  TablePage(const QString& title, Jobs& jobs, std::vector<TableOption> table_options);

 protected:
  void refreshContent() override;
  void showMessage(const QString& message) override;

 private:
  void showResult(const Exportable& result);

  std::vector<TableOption> table_options_;
  std::function<int()> get_selected_index_ = [] { return 0; };
  TableView* table_view_ = new TableView;
  FigureView* figure_view_ = new FigureView;
  QWidget* figure_frame_ = figure_view_->wrapInScrollArea();
};

}  // namespace gazewright::app
