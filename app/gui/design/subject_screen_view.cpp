#include "app/gui/design/subject_screen_view.h"

#include <QPainter>
#include <utility>

#include "app/gui/run/screen_painter.h"
#include "app/gui/widgets/theme.h"

namespace gazewright::app {

QImage renderSubjectScreen(const experiment::ScreenContent& content, const ScreenGeometry& geometry) {
  QImage image(geometry.size_px.width, geometry.size_px.height, QImage::Format_RGB32);
  QPainter painter(&image);
  paintSubjectLayer(painter, content, geometry);
  painter.end();
  return image;
}

SubjectScreenView::SubjectScreenView() {
  setObjectName("preview");
  setMinimumSize(280, 140);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void SubjectScreenView::showContent(experiment::ScreenContent content, const ScreenGeometry& geometry) {
  if (content_ && geometry == geometry_ && experiment::isVisuallyEqual(*content_, content)) return;
  content_ = std::move(content);
  geometry_ = geometry;
  frame_ = {};
  update();
}

void SubjectScreenView::showMessage(const QString& message) {
  content_.reset();
  message_ = message;
  update();
}

Placement SubjectScreenView::getPlacement() const {
  return Placement::fitToScreen(geometry_.size_px, {width(), height()});
}

std::optional<Point> SubjectScreenView::mapToSubjectScreen(QPointF widget_position) const {
  const Point position_px = getPlacement().imageFromScreen({widget_position.x(), widget_position.y()});
  const QRectF screen_rect(0, 0, geometry_.size_px.width, geometry_.size_px.height);
  return screen_rect.contains(position_px.x, position_px.y) ? std::optional(position_px) : std::nullopt;
}

void SubjectScreenView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Placement placement = getPlacement();
  const QRect area(placement.left_px, placement.top_px, placement.displayed_px.width, placement.displayed_px.height);
  if (!content_) {
    painter.fillRect(area, getWindowPalette().grid);
    painter.setPen(getWindowPalette().muted);
    painter.drawText(area.adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap, message_);
    return;
  }
  if (const QSize size_px = area.size() * devicePixelRatioF(); frame_.size() != size_px)
    frame_ = renderSubjectScreen(*content_, geometry_).scaled(size_px, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  painter.drawImage(area, frame_);
}

}  // namespace gazewright::app
