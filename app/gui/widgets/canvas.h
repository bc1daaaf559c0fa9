#pragma once

#include <QTimer>
#include <QWidget>

#include "app/charts/figure.h"
#include "app/controller/threads.h"
#include "app/gui/widgets/theme.h"

namespace gazewright::app {

// A widget that renders its image on a worker thread, because a dense figure takes seconds. The previous image stays
// visible until the next is ready.
class Canvas : public QWidget {
 public:
  // Fills `area`. Must own all data that it reads.
  using PaintFunction = decltype(Figure::paint);
  enum class RenderThread { Any, Gui };

  Canvas();

  [[nodiscard]] const PaintFunction& getPaintFunction() const { return paint_function_; }
  [[nodiscard]] bool isDrawing() const { return is_drawing_; }

  // With RenderThread::Gui, the previous image is replaced immediately.
  void setPaintFunction(PaintFunction paint_function, RenderThread render_thread = RenderThread::Any);

 protected:
  // Paints frequently changing content over the cached image, which is not rendered again.
  virtual void paintOverlay(QPainter& /*painter*/) {}

  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void startDrawing();

  PaintFunction paint_function_;
  RenderThread render_thread_ = RenderThread::Gui;
  QImage image_;
  QSize render_size_px_;  // Size of the latest render; empty if it is stale.
  bool is_drawing_ = false;
  bool is_result_needed_ = false;  // False if the render in progress is to be discarded.
  QTimer busy_indicator_timer_;
  CallbackQueue callback_queue_;
  QThreadPool thread_pool_;
};

// Returns a figure of the visible canvases and labels in `widget`, in their current layout. It may be drawn on any
// thread.
[[nodiscard]] Figure makeFigureFromWidget(const QWidget& widget);

}  // namespace gazewright::app
