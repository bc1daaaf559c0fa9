#pragma once

#include "analysis/statistics/bootstrap.h"
#include "app/charts/legend.h"

namespace gazewright::app {

// Chart data. `bars` spans the whole x axis.
struct Plot {
  struct Line {
    QList<QPointF> points;
    QColor colour;  // Invalid for error bars, which use the foreground colour.
    bool show_points = false;
  };

  struct Bars {
    QList<qreal> heights;
    QColor colour;
  };

  static constexpr double kGroupWidth = 0.7;  // Of the bars of one category.

  QString x_title;
  QString y_title;
  double x_min = 0;
  double x_max = 1;
  double y_max = 0;
  QStringList categories;  // If not empty, the x axis is categorical.
  QList<qreal> bars;
  std::vector<Bars> grouped_bars;  // Drawn side by side within each category.
  QList<QPointF> scatter_points;
  std::vector<Line> lines;
  std::vector<LegendEntry> legend;

  // Adds an error bar for the confidence interval of `estimate`, if it has one.
  void addInterval(double x, const analysis::Estimate& estimate, double scale_factor = 1) {
    if (!estimate.ci_low || !estimate.ci_high) return;
    lines.push_back({{{x, scale_factor * *estimate.ci_low}, {x, scale_factor * *estimate.ci_high}}});
    y_max = std::max(y_max, scale_factor * *estimate.ci_high);
  }
};

// Returns a figure drawn with Qt Charts, or an empty one if `plot` has no data. Qt Charts interprets all text as HTML,
// so user-supplied names must go only in `plot.legend`, which `drawLegend` draws as plain text.
[[nodiscard]] Figure makePlotFigure(Plot plot);

}  // namespace gazewright::app
