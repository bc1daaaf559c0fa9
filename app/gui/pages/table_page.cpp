#include "app/gui/pages/table_page.h"

#include "app/gui/pages/empty_message.h"
#include "app/gui/pages/page_factories.h"
#include "app/report/table_files.h"

namespace gazewright::app {

TablePage::TablePage(const QString& title, Jobs& jobs, std::vector<TableOption> table_options)
    : Page(title, jobs), table_options_(std::move(table_options)) {
  constexpr int kMaxSegments = 6;
  QStringList labels;
  for (const TableOption& option : table_options_) labels.push_back(option.label);
  QBoxLayout* row = labels.size() > 1 ? addControlRow() : getToolRow();
  const auto refresh = [this] { refreshContent(); };
  if (labels.size() > kMaxSegments) {
    get_selected_index_ = std::bind_front(&QComboBox::currentIndex, addComboBox(row, "Table", labels, refresh));
  } else if (labels.size() > 1) {
    get_selected_index_ = std::bind_front(&QButtonGroup::checkedId, addSegmentedButtons(row, labels, refresh));
  }
  if (labels.size() > 1) row->addStretch();
  row->addWidget(makeExportButton());
  getBodyLayout()->addLayout(makeRow({{figure_frame_, 3}, {table_view_, 2}}), 1);
  figure_frame_->hide();
}

void TablePage::showMessage(const QString& message) {
  figure_view_->showMessage(message);
  table_view_->setPlaceholder(message);
  table_view_->setTable({});
}

void TablePage::showResult(const Exportable& result) {
  figure_frame_->setVisible(static_cast<bool>(result.figure));
  table_view_->setVisible(!result.figure || result.figure.requires_gui_thread);
  figure_view_->setFigure(result.figure);
  table_view_->setPlaceholder("This study has nothing for this table.");
  table_view_->showTable(result.table);
  setExportable(result);
}

void TablePage::refreshContent() {
  const TableOption& option = table_options_[get_selected_index_()];
  setCaption(toQString(option.table->description));
  if (!hasSessions()) return cancelComputation(isAnalysisComplete() ? getEmptyMessage(*getAnalysis()) : "");
  if (!isAnalysisComplete()) return cancelComputation("Waiting for the models…");
  const auto compute_result = [source_analysis = getAnalysis(), option](const Progress& progress) {
    Chart chart = option.chart ? option.chart->compute(*source_analysis, progress)
                               : Chart{option.table->compute(*source_analysis, progress)};
    return Exportable{toQString(option.table->name), chart.figure,
                      std::make_shared<const Table>(std::move(chart.table))};
  };
  startComputation("Computing the table", compute_result, [this](const Exportable& result) { showResult(result); });
}

Page* makeChartPage(Jobs& jobs) {
  std::vector<TablePage::TableOption> options;
  for (const ChartDefinition& chart : getDistributionCharts()) options.push_back({chart.table, chart.title, &chart});
  return new TablePage("Charts", jobs, options);
}

Page* makeTablesPage(Jobs& jobs) {
  std::vector<TablePage::TableOption> options;
  for (const auto* table : listTablesWithoutSamples()) options.push_back({table, toQString(table->summary)});
  // Default to a table that needs no saliency map.
  std::ranges::rotate(options, std::ranges::find(options, &analysis::kAoiTable, &TablePage::TableOption::table));
  return new TablePage("Tables", jobs, options);
}

Page* makeMpdPage(Jobs& jobs) { return new TablePage("MPD", jobs, {{&analysis::kMpdTable}}); }

Page* makeSpPage(Jobs& jobs) { return new TablePage("Sp", jobs, {{&analysis::kSpTable}}); }

Page* makeLeaderboardPage(Jobs& jobs) {
  return new TablePage("Leaderboard", jobs,
                       {{&analysis::kLeaderboardTable, "Chart", &kLeaderboardChart},
                        {&analysis::kLeaderboardTable, "Table"},
                        {&analysis::kModelDifferenceTable, "Paired differences"}});
}

}  // namespace gazewright::app
