#include "app/charts/plot_axes.h"

#include <algorithm>

namespace gazewright::app {

void PlotAxes::drawAxes(QPainter& painter, const QRectF& plot, const Palette& palette) const {
  painter.setFont(makeFigureFont(11));
  for (const double tick : computeTicks(y.low, y.high, std::max(3.0, plot.height() / 45))) {
    const double tick_y = mapToPlot(plot, x.low, tick).y();
    painter.setPen(QPen(palette.grid, 1));
    painter.drawLine(QLineF(plot.left(), tick_y, plot.right(), tick_y));
    drawLabel(painter, {plot.left() - 48, tick_y - 8, 42, 16}, Qt::AlignRight, formatTick(tick), palette.muted);
  }
  for (const double tick : computeTicks(x.low, x.high, std::max(3.0, plot.width() / 60))) {
    if (!x.has_ticks) break;
    const double tick_x = mapToPlot(plot, tick, y.low).x();
    drawLabel(painter, {tick_x - 30, plot.bottom() + 5, 60, 14}, Qt::AlignHCenter, formatTick(tick), palette.muted);
    painter.drawLine(QLineF(tick_x, plot.bottom(), tick_x, plot.bottom() + 4));
  }
  painter.setPen(QPen(palette.muted, 1));
  painter.drawLine(plot.bottomLeft(), plot.bottomRight());
  painter.drawLine(plot.topLeft(), plot.bottomLeft());
  painter.setFont(makeFigureFont());
  drawLabel(painter, {plot.left(), plot.bottom() + 21, plot.width(), 18}, Qt::AlignHCenter, x.title,
            palette.foreground);
  painter.save();
  painter.translate(plot.left() - 64, plot.bottom() + 20);
  painter.rotate(-90);
  drawLabel(painter, {0, 0, plot.height() + 40, 16}, Qt::AlignHCenter, y.title, palette.foreground);
  painter.restore();
}

}  // namespace gazewright::app
