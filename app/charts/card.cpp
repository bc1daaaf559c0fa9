#include "app/charts/card.h"

#include <QPaintEngine>

#include "app/charts/figure.h"

namespace gazewright::app {

void drawCard(QPainter& painter, const QRectF& card) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0x22, 0x2d, 0x35));
  painter.drawRoundedRect(card, kCardCornerRadius, kCardCornerRadius);
  painter.setPen(QColor(0xc4, 0xd0, 0xd8));
  painter.setFont(makeFigureFont(11));
}

void drawCardMessage(QPainter& painter, const QRectF& card, const QString& message) {
  drawCard(painter, card);
  painter.setFont(makeFigureFont(13));
  painter.drawText(card.adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, message);
}

QRectF fitImageRect(const QImage& image, const QRectF& available_rect) {
  QRect target_rect(QPoint(),
                    image.size().scaled(available_rect.size().toSize(), Qt::KeepAspectRatio).expandedTo({1, 1}));
  target_rect.moveCenter(available_rect.toRect().center());
  return target_rect;
}

void drawResampled(QPainter& painter, const QRectF& target_rect, const QImage& image) {
  constexpr double kVectorOutputScale = 2;
  const bool is_raster = painter.paintEngine()->type() == QPaintEngine::Raster;
  const QSizeF size_px = target_rect.size() * (is_raster ? painter.deviceTransform().m11() : kVectorOutputScale);
  painter.drawImage(target_rect, image.scaled(size_px.toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

void drawImageCard(QPainter& painter, const QRectF& card, const QString& title, const QImage& image,
                   const CardOverlay& overlay) {
  if (image.isNull()) return drawCardMessage(painter, card, title);
  constexpr double kMarginPx = 6;
  drawCard(painter, card);
  QRectF content_area = card.adjusted(kMarginPx, kMarginPx / 2, -kMarginPx, -kMarginPx);
  painter.drawText(content_area, Qt::AlignTop,
                   QFontMetricsF(painter.font()).elidedText(title, Qt::ElideMiddle, content_area.width()));
  content_area.setTop(content_area.top() + painter.fontMetrics().height() + kMarginPx / 2);
  const QRectF rect = fitImageRect(image, content_area);
  drawResampled(painter, rect, image);
  painter.setClipRect(rect);
  if (overlay) overlay(painter, QTransform::fromTranslate(rect.x(), rect.y()).scale(rect.width(), rect.height()));
}

}  // namespace gazewright::app
