#pragma once

#include "app/charts/figure.h"

namespace gazewright::app {

inline constexpr double kAxisHeight = 18;
inline constexpr QColor kNeutralColour(0xc3, 0xcb, 0xd1);

struct TimeAxis {
  QRectF plot;
  double from = 0;
  double to = 1;

  [[nodiscard]] double mapToX(double value) const { return plot.left() + plot.width() * (value - from) / (to - from); }
  [[nodiscard]] QRectF mapToRect(double start_value, double end_value, double top, double height) const {
    return {QPointF(mapToX(start_value), top), QPointF(mapToX(end_value), top + height)};
  }

  // Tick labels show the value divided by `unit`.
  void drawAxis(QPainter& painter, double unit, const QString& suffix, const Palette& palette) const {
    const double max_tick_count = std::min(plot.width() / 70, unit == 1 ? to - from : HUGE_VAL);
    for (const double tick : computeTicks(from / unit, to / unit, max_tick_count)) {
      const double tick_x = mapToX(tick * unit);
      painter.setPen(QPen(palette.grid, 1));
      painter.drawLine(QLineF(tick_x, plot.top(), tick_x, plot.bottom() + 3));
      drawLabel(painter, {tick_x - 30, plot.bottom() + 3, 60, 15}, Qt::AlignHCenter, formatTick(tick) + suffix,
                palette.muted);
    }
  }
};

}  // namespace gazewright::app
