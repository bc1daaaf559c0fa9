#pragma once

#include <vector>

#include "app/charts/figure.h"

namespace gazewright::app {

struct LegendEntry {
  enum class Marker { Circle, Square, Line };

  QString text;
  QColor colour;
  Marker marker = Marker::Circle;
};

// Entries wrap into at most four rows; the remainder is shown as a count.
[[nodiscard]] double computeLegendHeight(const std::vector<LegendEntry>& entries, double width);
// Draws `entries` along the bottom of `area`.
void drawLegend(QPainter& painter, const QRectF& area, const std::vector<LegendEntry>& entries, const Palette& palette);

// Maps values in [`low`, `high`] to colours. Every ramp is colour-blind safe.
struct ColourScale {
  enum class Ramp { Heat, Blues, Diverging, Brightness };
  static constexpr double kHeight = 40;

  Ramp ramp = Ramp::Blues;
  double low = 0;
  double high = 1;
  QString label;

  // Maps `value` to [0, 1], with clamping.
  [[nodiscard]] double normaliseValue(double value) const;
  [[nodiscard]] QColor getColour(double value) const;
  // Draws the scale along the bottom of `area`.
  void drawColourBar(QPainter& painter, const QRectF& area, const Palette& palette) const;
};

}  // namespace gazewright::app
