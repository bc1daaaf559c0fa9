#include "app/gui/run/head_position_view.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "app/charts/style.h"
#include "app/gui/widgets/theme.h"

namespace gazewright::app {
namespace {

constexpr double kLateralRangeMm = 15;
constexpr double kDepthRangeMm = 30;
constexpr double kMaxExpectedHeadErrorDeg = 0.5;
constexpr int kHeadViewLineHeightPx = 18;
constexpr double kHeadMarkerRadiusPx = 5;
constexpr QRgb kHeadWarningRgb = 0xd55e00;

QString formatDisplacement(double displacement_mm, const QString& negative, const QString& positive) {
  const long rounded_mm = std::lround(std::abs(displacement_mm));
  if (rounded_mm == 0) return "0 mm";
  return QString("%1 mm %2").arg(rounded_mm).arg(displacement_mm < 0 ? negative : positive);
}

QStringList formatHeadPosition(const std::optional<tracker::HeadPosition>& position) {
  if (!position) return {"Shown while", "a calibrated eye", "is tracked"};
  return {formatDisplacement(position->lateral_mm.x, "left", "right"),
          formatDisplacement(position->lateral_mm.y, "up", "down"),
          position->depth_mm ? formatDisplacement(*position->depth_mm, "nearer", "farther") : "Depth unknown"};
}

// Draws rings at 5 mm steps in `lateral_area`, and a scale with ticks at 10 mm steps in `depth_area`.
void paintHeadScales(QPainter& painter, const QRectF& lateral_area, const QRectF& depth_area, const Palette& palette) {
  painter.setPen(QPen(applyAlpha(palette.muted, 90), 1));
  painter.setBrush(Qt::NoBrush);
  const QPointF centre = lateral_area.center();
  for (int ring = 1; ring <= 3; ++ring)
    painter.drawEllipse(centre, lateral_area.width() * ring / 6, lateral_area.width() * ring / 6);
  painter.drawLine(QLineF(lateral_area.left(), centre.y(), lateral_area.right(), centre.y()));
  painter.drawLine(QLineF(centre.x(), lateral_area.top(), centre.x(), lateral_area.bottom()));
  const double x = depth_area.center().x();
  painter.drawLine(QLineF(x, depth_area.top(), x, depth_area.bottom()));
  for (int tick = -3; tick <= 3; ++tick) {
    const double y = depth_area.center().y() + depth_area.height() * tick / 6;
    const double half_width = depth_area.width() / (tick == 0 ? 2 : 5);
    painter.drawLine(QLineF(x - half_width, y, x + half_width, y));
  }
}

// A position beyond a scale is drawn at its end.
void paintHeadMarkers(QPainter& painter, const QRectF& lateral_area, const QRectF& depth_area,
                      const tracker::HeadPosition& position) {
  const Point lateral =
      position.lateral_mm * (lateral_area.width() / 2 / std::max(kLateralRangeMm, norm(position.lateral_mm)));
  painter.drawEllipse(lateral_area.center() + QPointF(lateral.x, lateral.y), kHeadMarkerRadiusPx, kHeadMarkerRadiusPx);
  if (!position.depth_mm) return;
  const double depth = std::clamp(*position.depth_mm / kDepthRangeMm, -1.0, 1.0) * depth_area.height() / 2;
  painter.drawEllipse(depth_area.center() + QPointF(0, depth), kHeadMarkerRadiusPx, kHeadMarkerRadiusPx);
}

}  // namespace

HeadPositionView::HeadPositionView(QWidget* parent) : QWidget(parent) {
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  setAccessibleName("Head position");
  setAccessibleDescription(formatHeadPosition(position_).join(' '));
  setToolTip(
      "The head relative to its position during calibration, in the subject's directions. Rings are 5 mm apart, and "
      "the ticks of the depth scale 10 mm, with the screen at the top.");
}

void HeadPositionView::setHeadPosition(const std::optional<tracker::HeadPosition>& position) {
  if (position == position_) return;
  position_ = position;
  setAccessibleDescription(formatHeadPosition(position_).join(position_ ? ", " : " "));
  update();
}

QSize HeadPositionView::sizeHint() const { return {260, 124}; }

void HeadPositionView::paintEvent(QPaintEvent* /*event*/) {
  const Palette colours = getWindowPalette();
  const bool is_uncertain = position_ && position_->expected_error_deg > kMaxExpectedHeadErrorDeg;
  const QColor marker_colour = is_uncertain ? QColor(kHeadWarningRgb) : getSeriesColour(0);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(makeFigureFont(12, QFont::DemiBold));
  painter.setPen(colours.foreground);
  painter.drawText(QRect(0, 0, width(), kHeadViewLineHeightPx), Qt::AlignVCenter, "Head position");

  const double top = kHeadViewLineHeightPx + kHeadMarkerRadiusPx + 2;
  const double side = height() - top - kHeadMarkerRadiusPx - 1;
  const QRectF lateral_area(kHeadMarkerRadiusPx + 1, top, side, side);
  const QRectF depth_area(lateral_area.right() + 14, top, 16, side);
  paintHeadScales(painter, lateral_area, depth_area, colours);
  if (position_) {
    painter.setPen(QPen(colours.background, 1.5));
    painter.setBrush(marker_colour);
    paintHeadMarkers(painter, lateral_area, depth_area, *position_);
  }

  QRectF line(depth_area.right() + 14, top, width() - depth_area.right() - 14, kHeadViewLineHeightPx);
  painter.setFont(makeFigureFont(12));
  painter.setPen(position_ ? colours.foreground : colours.muted);
  for (const QString& text : formatHeadPosition(position_)) {
    painter.drawText(line, Qt::AlignVCenter, text);
    line.translate(0, kHeadViewLineHeightPx);
  }
  if (!is_uncertain) return;
  painter.setPen(marker_colour);
  painter.drawText(line.adjusted(0, 4, 0, kHeadViewLineHeightPx + 4), Qt::TextWordWrap, "Too far from the calibration");
}

}  // namespace gazewright::app
