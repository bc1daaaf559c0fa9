#include "app/gui/widgets/figure_view.h"

#include <QMouseEvent>
#include <QToolTip>

#include "app/gui/widgets/messages.h"

namespace gazewright::app {

FigureView::FigureView() {
  setMouseTracking(true);
  setMinimumSize(200, 120);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  showMessage({});
}

void FigureView::setFigure(Figure figure, const QString& message) {
  figure_ = std::move(figure);
  setMinimumHeight(std::max(120, figure_.min_height));
  const auto paint = [displayed_figure = figure_, message](QPainter& painter, const QRectF& area,
                                                           const Palette& palette) {
    if (displayed_figure) return paintFigure(displayed_figure, painter, area, palette);
    painter.fillRect(area, palette.background);
    painter.setPen(palette.muted);
    painter.drawText(area.adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, message);
  };
  setPaintFunction(paint, !figure_ || figure_.requires_gui_thread ? RenderThread::Gui : RenderThread::Any);
}

QScrollArea* FigureView::wrapInScrollArea() {
  auto* scroll_area = new QScrollArea;
  scroll_area->setObjectName("figure");
  scroll_area->setWidgetResizable(true);
  scroll_area->setFocusPolicy(Qt::NoFocus);
  scroll_area->setWidget(this);
  return scroll_area;
}

std::optional<Figure::HitTarget> FigureView::hitTest(QPointF point) const {
  return figure_.hit_test ? figure_.hit_test(point, getFigureRect()) : std::nullopt;
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const auto hit_target = hitTest(event->position());
  QToolTip::showText(event->globalPosition().toPoint(), hit_target ? escapeToolTip(hit_target->text) : "", this);
  if (on_target_clicked) setCursor(hit_target ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  const auto hit_target = hitTest(event->position());
  if (hit_target && on_target_clicked && event->button() == Qt::LeftButton) on_target_clicked(*hit_target);
}

SceneView::SceneView() { setFocusPolicy(Qt::StrongFocus); }

void SceneView::setScene(Scene scene) {
  if (scene.pyramid != scene_.pyramid) viewport_ = {};
  scene_ = std::move(scene);
  setFigure(makeSceneFigure(scene_, viewport_));
}

std::optional<PanelFrame> SceneView::findPanelFrame(QPointF point) const {
  const std::vector<PanelFrame> frames =
      getScene() ? layoutPanels(scene_, getFigureRect(), viewport_) : std::vector<PanelFrame>();
  if (frames.empty()) return std::nullopt;
  return std::ranges::min(frames, {},
                          [&](const PanelFrame& frame) { return QLineF(point, frame.area.center()).length(); });
}

void SceneView::setViewport(Viewport viewport) {
  if (!getScene()) return;
  const double half_extent = 0.5 / viewport.zoom;
  viewport_ = {viewport.zoom,
               {std::clamp(viewport.centre.x(), half_extent, 1 - half_extent),
                std::clamp(viewport.centre.y(), half_extent, 1 - half_extent)}};
  setFigure(makeSceneFigure(scene_, viewport_));
}

void SceneView::zoomAtPoint(QPointF point, double factor) {
  const auto frame = findPanelFrame(point);
  if (!frame) return;
  const double zoom = std::clamp(viewport_.zoom * factor, 1.0, 32.0);
  const QPointF offset = (point - frame->area.center()) * (1 / viewport_.zoom - 1 / zoom);
  setViewport({zoom, viewport_.centre + QPointF(offset.x() / frame->area.width(), offset.y() / frame->area.height())});
}

void SceneView::wheelEvent(QWheelEvent* event) {
  zoomAtPoint(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void SceneView::keyPressEvent(QKeyEvent* event) {
  const auto frame = findPanelFrame();
  const int key = event->key();
  if (frame && (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)) {
    zoomAtPoint(frame->area.center(), key == Qt::Key_Minus ? 1 / 1.5 : 1.5);
  } else if (key == Qt::Key_0) {
    setViewport({});
  } else {
    FigureView::keyPressEvent(event);
  }
}

void SceneView::mousePressEvent(QMouseEvent* event) { drag_position_ = event->position(); }

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  const auto frame = findPanelFrame();
  if (!drag_position_ || !frame || viewport_.zoom == 1) return;
  const QPointF pan_delta = (*std::exchange(drag_position_, event->position()) - event->position()) / viewport_.zoom;
  setViewport({viewport_.zoom,
               viewport_.centre + QPointF(pan_delta.x() / frame->area.width(), pan_delta.y() / frame->area.height())});
}

void SceneView::mouseReleaseEvent(QMouseEvent* /*event*/) { drag_position_.reset(); }

void SceneView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { setViewport({}); }

}  // namespace gazewright::app
