#include "app/charts/plot.h"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>

namespace gazewright::app {
namespace {

template <typename Axis>
Axis* addAxis(QChart& chart, Qt::Alignment side, const QString& title, const Palette& palette) {
  auto* axis = new Axis(&chart);
  axis->setTitleText(title);
  axis->setTitleFont(makeFigureFont(13));
  axis->setTitleBrush(palette.foreground);
  axis->setLabelsFont(makeFigureFont());
  axis->setLabelsColor(palette.muted);
  axis->setLinePenColor(palette.muted);
  axis->setGridLineColor(palette.grid);
  axis->setGridLineVisible(side == Qt::AlignLeft);
  chart.addAxis(axis, side);
  return axis;
}

QValueAxis* configureAxis(QValueAxis* axis, double min_value, double max_value, double min_step) {
  axis->setRange(min_value, max_value);
  axis->setLabelFormat("%g");
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickInterval(std::max(min_step, computeTickStep(max_value - min_value, 10)));
  return axis;
}

void populateChart(QChart& chart, const Plot& plot, const Palette& palette) {
  QValueAxis* y_axis = configureAxis(addAxis<QValueAxis>(chart, Qt::AlignLeft, plot.y_title, palette), 0,
                                     plot.y_max > 0 ? 1.05 * plot.y_max : 1, 0);
  const auto add_series = [&](QAbstractSeries* series, QAbstractAxis* x_axis) {
    chart.addSeries(series);
    series->attachAxis(x_axis);
    series->attachAxis(y_axis);
  };
  QAbstractAxis* x_axis = nullptr;
  QAbstractAxis* bar_axis = nullptr;
  if (plot.categories.empty()) {
    x_axis =
        configureAxis(addAxis<QValueAxis>(chart, Qt::AlignBottom, plot.x_title, palette), plot.x_min, plot.x_max, 1);
    // Qt centres bar n at x = n, so histogram bins use a separate hidden axis.
    bar_axis = configureAxis(addAxis<QValueAxis>(chart, Qt::AlignTop, "", palette), -0.5,
                             std::max<double>(plot.bars.size(), 1) - 0.5, 1);
    bar_axis->hide();
  } else {
    auto* category_axis = addAxis<QBarCategoryAxis>(chart, Qt::AlignBottom, plot.x_title, palette);
    category_axis->append(plot.categories);
    x_axis = bar_axis = category_axis;
  }
  std::vector<Plot::Bars> bar_sets = plot.grouped_bars;
  if (!plot.bars.empty()) bar_sets.insert(bar_sets.begin(), {plot.bars, getSeriesColour(5)});
  if (!bar_sets.empty()) {
    auto* bar_series = new QBarSeries(&chart);
    for (const auto& [heights, colour] : bar_sets) {
      auto* bar_set = new QBarSet("", bar_series);
      bar_set->append(heights);
      bar_set->setColor(colour);
      bar_set->setBorderColor(palette.background);
      bar_series->append(bar_set);
    }
    bar_series->setBarWidth(plot.categories.empty() ? 1 : Plot::kGroupWidth);
    add_series(bar_series, bar_axis);
  }
  if (!plot.scatter_points.empty()) {
    auto* scatter_series = new QScatterSeries(&chart);
    scatter_series->replace(plot.scatter_points);
    add_series(scatter_series, x_axis);
    scatter_series->setMarkerSize(5);
    scatter_series->setPen(QPen(Qt::transparent));
    scatter_series->setColor(applyAlpha(kAccentColour, 90));
  }
  for (const Plot::Line& line : plot.lines) {
    auto* series = new QLineSeries(&chart);
    series->append(line.points);
    series->setPen(line.colour.isValid() ? QPen(line.colour, 2) : QPen(palette.foreground, 1.2));
    series->setPointsVisible(line.show_points);
    add_series(series, x_axis);
  }
}

}  // namespace

Figure makePlotFigure(Plot plot) {
  if (plot.bars.empty() && plot.grouped_bars.empty() && plot.scatter_points.empty() && plot.lines.empty()) return {};
  const auto paint = [plot = std::move(plot)](QPainter& painter, const QRectF& area, const Palette& palette) {
    const QRectF box = area.adjusted(0, 0, 0, -computeLegendHeight(plot.legend, area.width() - 60));
    QGraphicsScene scene;
    auto* chart = new QChart;
    scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({0, 4, 4, 0});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    populateChart(*chart, plot, palette);
    chart->resize(box.size());
    chart->layout()->activate();
    scene.render(&painter, box, QRectF(QPointF(), box.size()));
    drawLegend(painter, area.adjusted(60, 0, 0, 0), plot.legend, palette);
  };
  return {.size = {640, 400}, .paint = paint, .requires_gui_thread = true};
}

}  // namespace gazewright::app
