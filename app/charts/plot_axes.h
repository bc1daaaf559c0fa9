#pragma once

#include <QPainter>
#include <QString>

#include "app/charts/figure.h"

namespace gazewright::app {

// Two linear axes for a figure that is painted directly. Unlike Qt Charts, they draw plain text and on any thread.
struct PlotAxes {
  struct Axis {
    QString title;
    double low = 0;
    double high = 1;
    bool has_ticks = true;  // False for an x axis of categories, which the caller labels.
  };

  Axis x;
  Axis y;

  // Returns the part of `area` inside the axes.
  [[nodiscard]] static QRectF computePlotRect(const QRectF& area) { return area.adjusted(64, 6, -16, -40); }
  [[nodiscard]] QPointF mapToPlot(const QRectF& plot, double x_value, double y_value) const {
    return {plot.left() + plot.width() * (x_value - x.low) / (x.high - x.low),
            plot.bottom() - plot.height() * (y_value - y.low) / (y.high - y.low)};
  }
  // Draws the grid in `plot`, and the ticks and titles around it.
  void drawAxes(QPainter& painter, const QRectF& plot, const Palette& palette) const;
};

}  // namespace gazewright::app
