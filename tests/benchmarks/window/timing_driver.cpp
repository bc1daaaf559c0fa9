#include "tests/benchmarks/window/timing_driver.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>

#include "app/gui/widgets/theme.h"
#include "tests/app/support/gui_driver.h"

namespace gazewright {

TimingDriver::TimingDriver(app::MainWindow& main_window) : window_(&main_window) {
  QObject::connect(&heartbeat_timer_, &QTimer::timeout, [this] { onHeartbeat(); });
  since_heartbeat_.start();
  heartbeat_timer_.start(5);
}

QString TimingDriver::getTemporaryPath(const QString& name) const {
  return app::pathToQString(temporary_directory_ / name.toStdString());
}

void TimingDriver::onHeartbeat() {
  blocked_ms_ = std::max(blocked_ms_, since_heartbeat_.restart());
  if (auto* message_box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
    error_ = message_box->text();
    for (QWidget* widget : QApplication::topLevelWidgets()) {
      if (auto* dialog = qobject_cast<QDialog*>(widget)) dialog->reject();
    }
  }
}

void TimingDriver::waitUntilIdle() const {
  const auto is_busy = [this] { return window_->isBusy() || app::hasBusyView(*window_); };
  do {
    while (is_busy()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);  // As a running event loop would.
    // A result schedules a repaint, which starts the rendering.
    for (int iteration = 0; iteration < 2; ++iteration) QApplication::processEvents();
  } while (is_busy());
}

void TimingDriver::timeStep(const QString& name, const std::function<void()>& action_callback) {
  waitUntilIdle();
  blocked_ms_ = 0;
  since_heartbeat_.start();
  const QElapsedTimer step_timer = since_heartbeat_;
  action_callback();
  waitUntilIdle();
  onHeartbeat();
  steps_.push_back({name, step_timer.elapsed(), blocked_ms_});
}

void TimingDriver::triggerControl(const QString& text) const {
  for (QAction* action : window_->menuBar()->findChildren<QAction*>()) {
    if (action->text().remove('&').startsWith(text) && !action->menu()) return action->trigger();
  }
  app::clickButton(*window_, text);
}

void TimingDriver::timeButtonPress(const QString& text) {
  timeStep(text, [&] { triggerControl(text); });
}

void TimingDriver::timeButtonPress(const QString& text, const QString& confirm_text, const DialogFiller& fill_dialog) {
  timeStep(text, [&] {
    app::handleNextDialog([&](QWidget& dialog) {
      if (fill_dialog) fill_dialog(dialog);
      app::clickButton(dialog, confirm_text);
    });
    triggerControl(text);
  });
}

void setText(const QWidget& dialog, const QString& field, const QString& text) {
  app::waitForWidget<QLineEdit>(dialog, field)->setText(text);
}

}  // namespace gazewright
