#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/tables/tables.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// A table and its figure, from one computation. The figure is empty if there is no data.
struct Chart {
  Table table;
  Figure figure;
  std::vector<std::string> warnings;  // On the data that the figure leaves out.
};

// A chart that both the window and the report show. It shows the cells of a split as series or as panels.
struct ChartDefinition {
  std::string_view name;
  const char* title;
  const analysis::TableDefinition* table;
  Chart (*compute)(const analysis::Analysis&, const Progress&);
};

extern const ChartDefinition kLeaderboardChart;
// Returns the charts of eye movements and responses, with the time courses last.
[[nodiscard]] std::span<const ChartDefinition> getBehaviourCharts();
// Returns those without the time courses.
[[nodiscard]] std::span<const ChartDefinition> getDistributionCharts();

}  // namespace gazewright::app
