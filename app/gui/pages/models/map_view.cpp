#include "app/gui/pages/models/map_view.h"

#include <QKeyEvent>

#include "app/charts/card.h"

namespace gazewright::app {

MapView::MapView(const QString& title, MapCard::Style style) : style_(style) {
  setMinimumSize(120, 84);
  setAccessibleName(title);
  showCard({});
  if (style != MapCard::Style::Tile) return;
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
}

void MapView::showCard(MapCard card) {
  card_ = std::move(card);
  const QString& reason = card_.missing_d_prime_reason;
  setToolTip(card_.heat_image.isNull() ? ""
                                       : accessibleName() + (reason.isEmpty() ? "" : "\nD′ is missing: " + reason));
  setAccessibleDescription(card_.formatScoreLine(style_));
  const auto paint = [map_card = card_, title = accessibleName(), style = style_](QPainter& painter, const QRectF& area,
                                                                                  const Palette&) {
    map_card.drawMapCard(painter, area, title, style);
  };
  setPaintFunction(paint, card_.scene.image_data ? RenderThread::Any : RenderThread::Gui);
}

void MapView::paintOverlay(QPainter& painter) {
  if (!hasFocus()) return;
  painter.setPen(QPen(kAccentColour.lighter(150), 4));
  painter.drawRoundedRect(rect(), kCardCornerRadius, kCardCornerRadius);
}

void MapView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && rect().contains(event->pos())) Q_EMIT activated();
}

void MapView::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Space && event->key() != Qt::Key_Return) return QWidget::keyPressEvent(event);
  Q_EMIT activated();
}

}  // namespace gazewright::app
