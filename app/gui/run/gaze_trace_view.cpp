#include "app/gui/run/gaze_trace_view.h"

#include <QPainter>
#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "app/gui/widgets/theme.h"

namespace gazewright::app {
namespace {

constexpr std::size_t kTraceSampleCount = 30;

}  // namespace

GazeTraceView::GazeTraceView(Size screen_px) : screen_px_(screen_px) {
  setObjectName("Gaze preview");
  setMinimumSize(360, 220);
}

void GazeTraceView::addSample(const TrackerSample& sample) {
  samples_.push_back(sample);
  if (samples_.size() > kTraceSampleCount) samples_.pop_front();
  update();
}

void GazeTraceView::clearSamples() {
  samples_.clear();
  update();
}

void GazeTraceView::paintEvent(QPaintEvent* /*event*/) {
  constexpr double kMarginPx = 8;
  constexpr std::array kEyeLabels{"Both eyes", "Left eye", "Right eye"};
  const Palette colours = getWindowPalette();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double legend_height_px = 1.5 * fontMetrics().height();
  const QRectF area = QRectF(rect()).adjusted(kMarginPx, kMarginPx, -kMarginPx, -kMarginPx - legend_height_px);
  QRectF screen_rect({}, QSizeF(screen_px_.width, screen_px_.height).scaled(area.size(), Qt::KeepAspectRatio));
  screen_rect.moveCenter(area.center());
  painter.setPen(colours.muted);
  painter.setBrush(colours.background);
  painter.drawRoundedRect(screen_rect, 4, 4);

  const double scale = screen_rect.width() / screen_px_.width;
  const QRectF bounds = screen_rect.adjusted(-kMarginPx / 2, -kMarginPx / 2, kMarginPx / 2, kMarginPx / 2);
  QPointF legend_position(screen_rect.left() + 4, screen_rect.bottom() + legend_height_px * 0.75);
  bool has_gaze = false;
  for (std::size_t channel = 0; channel < kEyeLabels.size(); ++channel) {
    QColor colour = getSeriesColour(channel);
    std::optional<Point> latest_px;
    painter.setPen(Qt::NoPen);
    for (const auto& [index, sample] : std::views::enumerate(samples_)) {
      const std::optional<Point>& position_px = sample.eyes[channel].position;
      if (!position_px) continue;
      latest_px = position_px;
      // A position outside the screen stays visible at its border.
      const QPointF point = screen_rect.topLeft() + scale * QPointF(position_px->x, position_px->y);
      const bool is_newest = index + 1 == std::ssize(samples_);
      colour.setAlphaF(is_newest ? 1 : 0.4F * static_cast<float>(index + 1) / static_cast<float>(samples_.size()));
      painter.setBrush(colour);
      const double radius_px = is_newest ? 5 : 3;
      painter.drawEllipse(QPointF(std::clamp(point.x(), bounds.left(), bounds.right()),
                                  std::clamp(point.y(), bounds.top(), bounds.bottom())),
                          radius_px, radius_px);
    }
    if (!latest_px) continue;
    has_gaze = true;
    colour.setAlphaF(1);
    painter.setBrush(colour);
    painter.drawEllipse(legend_position, 4, 4);
    painter.setPen(colours.foreground);
    const QString label = kEyeLabels[channel];
    painter.drawText(legend_position + QPointF(9, fontMetrics().capHeight() / 2.0), label);
    legend_position.rx() += fontMetrics().horizontalAdvance(label) + 28;
  }
  painter.setPen(colours.muted);
  if (!has_gaze) painter.drawText(screen_rect, Qt::AlignCenter, "No gaze");
}

}  // namespace gazewright::app
