#include "app/gui/dialogs/trial_preview.h"

#include <QPainter>
#include <ranges>

namespace gazewright::app {

TrialPreview::TrialPreview() {
  setObjectName("Trial preview");
  setMinimumSize(420, 260);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void TrialPreview::setPreview(std::shared_ptr<const ImportPreview> preview) {
  preview_ = std::move(preview);
  update();
}

void TrialPreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!preview_ || preview_->trial_screen.isNull()) {
    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect(), Qt::AlignCenter, "A trial of the first recording is shown here.");
    return;
  }
  const QImage& screen_image = preview_->trial_screen;
  const Placement placement =
      Placement::fitToScreen({screen_image.width(), screen_image.height()}, {width(), height()});
  const QRect frame(placement.left_px, placement.top_px, placement.displayed_px.width, placement.displayed_px.height);
  const auto map_to_widget = [&](Point screen_px) {
    const Point widget_px = placement.screenFromImage(screen_px);
    return QPointF(widget_px.x + 0.5, widget_px.y + 0.5);
  };
  painter.drawImage(frame, screen_image.scaled(frame.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setClipRect(frame);
  painter.setPen(QPen(QColor(0x56, 0xb4, 0xe9), 1));
  for (const Aoi& aoi : preview_->aois) {
    for (const Polygon& outline : toPolygons(aoi.region)) {
      QPolygonF corners;
      for (const Point corner : outline.vertices) corners << map_to_widget(corner);
      painter.drawPolygon(corners);
    }
  }
  const QColor gaze_colour(0xe6, 0x9f, 0x00);
  painter.setPen(QPen(gaze_colour, 1.2));
  for (const auto& [previous, current] : std::views::pairwise(preview_->gaze)) {
    if (previous.position_px && current.position_px)
      painter.drawLine(map_to_widget(*previous.position_px), map_to_widget(*current.position_px));
  }
  painter.setPen(QPen(gaze_colour, 2));
  for (const Point fixation : preview_->vendor_fixations) painter.drawEllipse(map_to_widget(fixation), 6, 6);
}

}  // namespace gazewright::app
