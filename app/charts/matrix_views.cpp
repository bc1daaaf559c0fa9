#include "app/charts/matrix_views.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/tables/split_tables.h"
#include "app/charts/figure_grid.h"
#include "app/charts/stimulus_views.h"

namespace gazewright::app {

Chart makeMatrixChart(const analysis::Analysis& analysis, std::span<const analysis::LabelledMatrix> matrices,
                      MatrixStyle style) {
  for (const analysis::LabelledMatrix& matrix : matrices) {
    for (const std::optional<double> value : matrix.values) {
      if (!value || !std::isfinite(*value)) continue;
      style.scale_min = std::min(style.scale_min.value_or(*value), *value);
      style.scale_max = std::max(style.scale_max.value_or(*value), *value);
    }
  }
  std::vector<Table> tables;
  std::vector<TitledFigure> panels;
  tables.reserve(matrices.size());
  panels.reserve(matrices.size());
  for (std::size_t index = 0; index < matrices.size(); ++index) {
    tables.push_back(matrices[index].toTable());
    panels.push_back({toQString(analysis.getSplit().formatCellTitle(index)), makeMatrixFigure(matrices[index], style)});
  }
  Chart chart{analysis::mergeCellTables(analysis.getSplit(), tables), arrangeFigures(std::move(panels), 2)};
  chart.figure.footnote = formatFootnote(analysis);
  return chart;
}

std::vector<analysis::TransitionMatrix> poolCellTransitions(const analysis::Analysis& analysis, analysis::Level level,
                                                            const std::optional<std::string>& viewer,
                                                            const std::optional<std::string>& image,
                                                            const Progress& progress) {
  return analysis::computeForEachCell(analysis, progress, [&](const analysis::Analysis& cell, const Progress&) {
    return analysis::poolTransitions(cell, level, viewer, image);
  });
}

Chart makeTransitionChart(const analysis::Analysis& analysis, std::span<const analysis::TransitionMatrix> matrices,
                          analysis::TransitionScale scale) {
  constexpr std::array kValueTitles{"Count", "Probability, pooled over scanpaths", "Count, with the largest as 1000"};
  std::vector<analysis::LabelledMatrix> values;
  values.reserve(matrices.size());
  for (const analysis::TransitionMatrix& matrix : matrices) values.push_back(matrix.toLabelledMatrix(scale));
  return makeMatrixChart(analysis, values, {"from", "to", kValueTitles.at(std::to_underlying(scale))});
}

}  // namespace gazewright::app
