#include "app/gui/widgets/canvas.h"

#include <QEvent>
#include <QLabel>

namespace gazewright::app {
namespace {

void invokePaintFunction(const Canvas::PaintFunction& paint_function, QPainter& painter, const QRectF& area,
                         const Palette& palette) {
  painter.save();
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  if (paint_function) paint_function(painter, area, palette);
  painter.restore();
}

Canvas::PaintFunction makeLabelPaintFunction(const QLabel& label) {
  const int flags = static_cast<int>(label.alignment()) | (label.wordWrap() ? Qt::TextWordWrap : 0);
  return [text = label.text(), flags](QPainter& painter, const QRectF& area, const Palette& palette) {
    painter.setPen(palette.foreground);
    painter.drawText(area, flags, text);
  };
}

}  // namespace

Canvas::Canvas() {
  busy_indicator_timer_.setInterval(200);
  busy_indicator_timer_.setSingleShot(true);
  connect(&busy_indicator_timer_, &QTimer::timeout, this, qOverload<>(&QWidget::update));
  thread_pool_.setMaxThreadCount(1);
}

void Canvas::setPaintFunction(PaintFunction paint_function, RenderThread render_thread) {
  paint_function_ = std::move(paint_function);
  render_thread_ = render_thread;
  render_size_px_ = {};
  if (render_thread == RenderThread::Gui) {
    image_ = {};
    is_result_needed_ = false;
  }
  update();
}

void Canvas::startDrawing() {
  render_size_px_ = size() * devicePixelRatioF();
  const auto render_image = [paint_function = paint_function_, size_px = render_size_px_,
                             pixel_ratio = devicePixelRatioF(), area = rect(), palette = getWindowPalette()] {
    QImage image(size_px, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixel_ratio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    invokePaintFunction(paint_function, painter, area, palette);
    painter.end();
    return image;
  };
  if (render_thread_ == RenderThread::Gui) {
    image_ = render_image();
    return;
  }
  is_drawing_ = is_result_needed_ = true;
  busy_indicator_timer_.start();
  runInPool(thread_pool_, [this, render_image] {
    callback_queue_.postCallback([this, image = render_image()] {
      is_drawing_ = false;
      busy_indicator_timer_.stop();
      if (is_result_needed_) image_ = image;
      update();
    });
  });
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  if (render_size_px_ != size() * devicePixelRatioF() && (!is_drawing_ || render_thread_ == RenderThread::Gui))
    startDrawing();
  QPainter painter(this);
  painter.drawImage(0, 0, image_);
  if (is_drawing_ && render_thread_ == RenderThread::Any && !busy_indicator_timer_.isActive()) {
    painter.fillRect(rect(), applyAlpha(getWindowPalette().background, 200));
    painter.setPen(getWindowPalette().muted);
    painter.drawText(rect(), Qt::AlignCenter, "Drawing…");
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  paintOverlay(painter);
}

void Canvas::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) render_size_px_ = {};
  QWidget::changeEvent(event);
}

Figure makeFigureFromWidget(const QWidget& widget) {
  std::vector<std::pair<QRectF, Canvas::PaintFunction>> parts;
  for (const QWidget* child : widget.findChildren<QWidget*>()) {
    if (!child->isVisibleTo(&widget)) continue;
    const QRectF part_rect(child->mapTo(&widget, QPoint()), child->size());
    if (const auto* canvas = dynamic_cast<const Canvas*>(child))
      parts.emplace_back(part_rect, canvas->getPaintFunction());
    if (const auto* label = dynamic_cast<const QLabel*>(child))
      parts.emplace_back(part_rect, makeLabelPaintFunction(*label));
  }
  const auto paint = [parts](QPainter& painter, const QRectF& area, const Palette& palette) {
    for (const auto& [part_rect, paint_function] : parts)
      invokePaintFunction(paint_function, painter, part_rect.translated(area.topLeft()), palette);
  };
  const QRectF widget_rect(widget.rect());
  return {widget_rect.size() + (widget_rect.size() - subtractMargin(widget_rect).size()), paint};
}

}  // namespace gazewright::app
