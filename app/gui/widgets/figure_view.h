#pragma once

#include <QScrollArea>

#include "app/charts/scene.h"
#include "app/gui/widgets/canvas.h"

namespace gazewright::app {

// Shows a figure in the window's theme, or a placeholder message.
class FigureView : public Canvas {
 public:
  FigureView();

  // Shows `message` if `figure` is empty.
  void setFigure(Figure figure, const QString& message = {});
  void showMessage(const QString& message) { setFigure({}, message); }
  [[nodiscard]] const Figure& getFigure() const { return figure_; }
  // Returns a new scroll area that owns this view, and scrolls if it is shorter than the figure's `min_height`.
  [[nodiscard]] QScrollArea* wrapInScrollArea();

  std::function<void(const Figure::HitTarget&)> on_target_clicked;

 protected:
  // Returns the widget rectangle without the figure margin.
  [[nodiscard]] QRectF getFigureRect() const { return subtractMargin(rect()); }

  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point) const;

  Figure figure_;
};

// Shows a scene. All panels zoom together (wheel, + and -) and pan together (drag). The 0 key resets the viewport.
class SceneView : public FigureView {
 public:
  SceneView();

  void setScene(Scene scene);
  // Returns null while a message is shown.
  [[nodiscard]] const Scene* getScene() const { return getFigure() ? &scene_ : nullptr; }
  [[nodiscard]] const Viewport& getViewport() const { return viewport_; }
  // Returns the frame of the panel nearest to `point` in widget coordinates, or nullopt if there is no panel.
  [[nodiscard]] std::optional<PanelFrame> findPanelFrame(QPointF point = {}) const;

 protected:
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  void zoomAtPoint(QPointF point, double factor);
  void setViewport(Viewport viewport);

  Scene scene_;
  Viewport viewport_;
  std::optional<QPointF> drag_position_;
};

}  // namespace gazewright::app
