#pragma once

#include <QPainter>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "app/charts/style.h"
#include "core/base/enum_names.h"

namespace gazewright::app {

// A drawable result. The window, exported files and the report share its `paint` function.
struct Figure {
  // A figure element under the mouse pointer.
  struct HitTarget {
    QString text;
    std::size_t row_index = 0;
    std::size_t column_index = 0;
    std::size_t panel_index = 0;  // In a figure from arrangeFigures().
  };

  QSizeF size;                                                               // Export size, in pixels at 96 dpi.
  std::function<void(QPainter&, const QRectF& area, const Palette&)> paint;  // Empty if there is no data.
  std::function<std::optional<HitTarget>(QPointF, const QRectF& area)> hit_test;
  int min_height = 0;                // On screen; a smaller view scrolls.
  bool requires_gui_thread = false;  // True if it is drawn with Qt Charts.
  QString footnote;                  // Printed below an exported figure, e.g. that the subjects are simulated.

  explicit operator bool() const { return static_cast<bool>(paint); }
};

enum class FigureFormat { Svg, Pdf, Png, Jpeg };
inline constexpr EnumNames<FigureFormat, 4> kFigureFormats{{"svg", "pdf", "png", "jpg"}};

// Configures `painter`, fills `area` with the background colour and draws `figure` inside the margin.
void paintFigure(const Figure& figure, QPainter& painter, const QRectF& area, const Palette& palette);
// Returns `area` without the margin that `paintFigure` leaves.
[[nodiscard]] QRectF subtractMargin(const QRectF& area);

inline constexpr int kDotsPerInch = 96;
inline constexpr double kPngExportScale = 300.0 / kDotsPerInch;

[[nodiscard]] QImage rasteriseFigure(const Figure& figure, double scale);
[[nodiscard]] std::string encodePng(const QImage& image);
// Returns the file contents. SVG and PDF keep text and lines as vectors; PNG is 300 dpi, and JPEG (for the report) 144
// dpi.
[[nodiscard]] std::string encodeFigure(const Figure& figure, FigureFormat format);

// Returns a figure that calls `drawFigure` and, if it exists, `hitTest` of `content`.
template <typename Content>
[[nodiscard]] Figure makeFigure(const std::shared_ptr<Content>& content, QSizeF size, int min_height) {
  Figure figure{.size = size, .paint = std::bind_front(&Content::drawFigure, content), .min_height = min_height};
  if constexpr (requires { &Content::hitTest; }) figure.hit_test = std::bind_front(&Content::hitTest, content);
  return figure;
}

// Returns a figure with `top` above `bottom`.
[[nodiscard]] Figure stackFigures(const Figure& top, const Figure& bottom);

// Draws one line of plain `text`, elided to the width of `box`.
void drawLabel(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text,
               const QColor& colour);
// Returns `box` centred on `centre`, and then moved into `area`.
[[nodiscard]] QRectF centreWithin(QRectF box, QPointF centre, const QRectF& area);
// Returns the width of the widest of `labels`, at most `width_limit`.
[[nodiscard]] double measureMaxLabelWidth(const QStringList& labels, double width_limit);
// Returns the smallest step of the form 1, 2 or 5 times 10^n such that `max_tick_count` steps cover `span`.
[[nodiscard]] double computeTickStep(double span, double max_tick_count);
// Returns multiples of that step in [`low`, `high`], at most about `max_tick_count` of them.
[[nodiscard]] std::vector<double> computeTicks(double low, double high, double max_tick_count);
[[nodiscard]] QString formatTick(double value);

}  // namespace gazewright::app
