#include "app/charts/legend.h"

#include <array>
#include <cmath>

namespace gazewright::app {
namespace {

constexpr double kLegendRowHeight = 19;
constexpr double kMarkerWidth = 18;
constexpr int kMaxRows = 4;

// Returns the rectangles of the `entries` that fit in `width`, relative to the legend's top-left corner.
std::vector<QRectF> layoutLegendEntries(const std::vector<LegendEntry>& entries, double width) {
  constexpr double kOverflowLabelWidth = 70;
  std::vector<QRectF> boxes;
  double x = 0;
  int row = 0;
  for (const LegendEntry& entry : entries) {
    const double entry_width = kMarkerWidth + measureMaxLabelWidth({entry.text}, 320);
    if (x > 0 && x + entry_width > width - (row + 1 == kMaxRows ? kOverflowLabelWidth : 0)) {
      if (++row == kMaxRows) break;
      x = 0;
    }
    boxes.emplace_back(x, row * kLegendRowHeight, entry_width, kLegendRowHeight);
    x += entry_width + 14;
  }
  return boxes;
}

// Evenly spaced stops. The first ramp approximates viridis, the next two ColorBrewer's blues and its blue to red.
constexpr std::array<std::array<QRgb, 5>, 4> kRamps{{{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725},
                                                     {0xf7fbff, 0xc6dbef, 0x6baed6, 0x2171b5, 0x08306b},
                                                     {0x2166ac, 0x92c5de, 0xf7f7f7, 0xf4a582, 0xb2182b},
                                                     {0x202020, 0x585858, 0x909090, 0xc8c8c8, 0xffffff}}};

}  // namespace

double computeLegendHeight(const std::vector<LegendEntry>& entries, double width) {
  return entries.empty() ? 0 : layoutLegendEntries(entries, width).back().bottom() + 6;
}

void drawLegend(QPainter& painter, const QRectF& area, const std::vector<LegendEntry>& entries,
                const Palette& palette) {
  std::vector<QRectF> boxes = layoutLegendEntries(entries, area.width());
  if (boxes.empty()) return;
  const QPointF origin(area.left(), area.bottom() - boxes.back().bottom());
  painter.setFont(makeFigureFont());
  for (auto [box, entry] : std::views::zip(boxes, entries)) {
    box.translate(origin);
    const QRectF marker_rect(box.left(), box.center().y() - 6, 12, 12);
    painter.setPen(Qt::NoPen);
    painter.setBrush(entry.colour);
    if (entry.marker == LegendEntry::Marker::Circle) {
      painter.drawEllipse(marker_rect);
    } else {
      painter.drawRect(entry.marker == LegendEntry::Marker::Line ? marker_rect.adjusted(0, 4.5, 2, -4.5) : marker_rect);
    }
    drawLabel(painter, box.adjusted(kMarkerWidth, 0, 0, 0), Qt::AlignLeft, entry.text, palette.foreground);
  }
  if (boxes.size() == entries.size()) return;
  drawLabel(painter, {boxes.back().topRight() + QPointF(10, 0), QSizeF(70, kLegendRowHeight)}, Qt::AlignLeft,
            QString("+%1 more").arg(entries.size() - boxes.size()), palette.muted);
}

double ColourScale::normaliseValue(double value) const {
  return high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0;
}

QColor ColourScale::getColour(double value) const {
  const auto& stops = kRamps[static_cast<std::size_t>(ramp)];
  const double ramp_position = normaliseValue(value) * (stops.size() - 1);
  const auto lower_stop_index = std::min(static_cast<std::size_t>(ramp_position), stops.size() - 2);
  const auto interpolate_channel = [&](int (*channel)(QRgb)) {
    return qRound(std::lerp(channel(stops[lower_stop_index]), channel(stops[lower_stop_index + 1]),
                            ramp_position - static_cast<double>(lower_stop_index)));
  };
  return {interpolate_channel(qRed), interpolate_channel(qGreen), interpolate_channel(qBlue)};
}

void ColourScale::drawColourBar(QPainter& painter, const QRectF& area, const Palette& palette) const {
  const QRectF bar(area.left() + 10, area.bottom() - 28, std::min(220.0, area.width() / 2), 11);
  QLinearGradient gradient(bar.topLeft(), bar.topRight());
  for (int i = 0; i <= 4; ++i) gradient.setColorAt(i / 4.0, kRamps[static_cast<std::size_t>(ramp)][i]);
  painter.setPen(QPen(palette.grid, 1));
  painter.setBrush(gradient);
  painter.drawRect(bar);
  painter.setFont(makeFigureFont(11));
  for (const double value : high > low ? computeTicks(low, high, 5) : std::vector{low}) {
    const double x = bar.left() + normaliseValue(value) * bar.width();
    drawLabel(painter, {x - 30, bar.bottom() + 3, 60, 14}, Qt::AlignHCenter, formatTick(value), palette.muted);
    painter.drawLine(QLineF(x, bar.bottom(), x, bar.bottom() + 3));
  }
  painter.setFont(makeFigureFont());
  drawLabel(painter, {QPointF(bar.right() + 16, bar.top() - 3), QPointF(area.right(), bar.bottom() + 3)}, Qt::AlignLeft,
            label, palette.foreground);
}

}  // namespace gazewright::app
