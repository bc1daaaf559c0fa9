#include "app/gui/run/subject_window.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <utility>

#include "app/gui/rig/window_system.h"

namespace gazewright::app {

SubjectWindow::SubjectWindow(QScreen* monitor, InputQueue& input_queue, bool pointer_is_gaze)
    : QWindow(monitor), input_queue_(&input_queue), pointer_is_gaze_(pointer_is_gaze), monitor_name_(monitor->name()) {
  setObjectName("subject");
  setTitle("Gazewright – subject");
  setSurfaceType(OpenGLSurface);
  QSurfaceFormat surface_format;
  surface_format.setSwapInterval(1);
  surface_format.setStencilBufferSize(8);
  setFormat(surface_format);
  // Hide the window when its monitor is removed; otherwise the desktop moves the stimuli to another monitor.
  connect(qApp, &QGuiApplication::screenRemoved, this, [this](const QScreen* removed_monitor) {
    if (removed_monitor != monitor_) return;
    monitor_ = nullptr;
    is_showing_ = false;
    hide();
  });
  connect(qApp, &QGuiApplication::screenAdded, this, [this](QScreen* added_monitor) {
    if (!monitor_ && added_monitor->name() == monitor_name_) showOnMonitor(added_monitor);
  });
  showOnMonitor(monitor);
}

void SubjectWindow::showOnMonitor(QScreen* monitor) {
  monitor_ = monitor;
  setScreen(monitor);
  setGeometry(monitor->geometry());
  requestCompositorBypass(*this);
  showFullScreen();
  requestActivate();
}

void SubjectWindow::updatePointer(const experiment::ScreenContent& current_screen) {
  const Qt::CursorShape shape = current_screen.expects_location || pointer_is_gaze_ ? Qt::CrossCursor : Qt::BlankCursor;
  if (cursor().shape() != shape) setCursor(shape);
  // Every click or rating of a custom design starts from the centre, so that the previous answer does not bias it.
  const bool is_new_screen = std::exchange(trial_screen_, current_screen.trial_screen) != current_screen.trial_screen;
  const bool must_centre = is_new_screen && trial_screen_ && current_screen.expects_location && !pointer_is_gaze_;
  if (current_screen.expects_press && monitor_ && (must_centre || !geometry().contains(QCursor::pos(monitor_))))
    QCursor::setPos(monitor_, geometry().center());
}

Point SubjectWindow::toDevicePx(QPointF position) const {
  return Point{position.x(), position.y()} * devicePixelRatio();
}

std::optional<Point> SubjectWindow::getPointerPx() const {
  const std::scoped_lock lock(mutex_);
  return pointer_px_;
}

bool SubjectWindow::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::Expose:
      is_showing_ = isExposed() && monitor_;
      ++expose_count_;
      break;
    case QEvent::MouseButtonPress: {
      const auto& press_event = *static_cast<QMouseEvent*>(event);
      input_queue_->postInput(
          {experiment::InputEvent::Kind::Press, getEventTimeMs(press_event), toDevicePx(press_event.position())});
      break;
    }
    case QEvent::Enter:
    case QEvent::MouseMove: {
      const std::scoped_lock lock(mutex_);
      pointer_px_ = toDevicePx(static_cast<QSinglePointEvent*>(event)->position());
      break;
    }
    case QEvent::Leave: {
      const std::scoped_lock lock(mutex_);
      pointer_px_.reset();
      break;
    }
    case QEvent::Close:
      // The protocol thread is still drawing on this window, so only request an abort.
      input_queue_->postInput(experiment::InputEvent::Kind::Abort);
      event->ignore();
      return true;
    default:
      break;
  }
  return QWindow::event(event);
}

}  // namespace gazewright::app
