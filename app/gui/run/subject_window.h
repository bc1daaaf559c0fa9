#pragma once

#include <QPointer>
#include <QScreen>
#include <QWindow>
#include <atomic>
#include <memory>
#include <mutex>

#include "app/gui/run/input_queue.h"

namespace gazewright::app {

// The full-screen window on the subject's monitor. It belongs to the GUI thread and posts mouse presses to
// `input_queue`. The protocol thread draws on it and may call the const member functions.
class SubjectWindow final : public QWindow {
 public:
  SubjectWindow(QScreen* monitor, InputQueue& input_queue, bool pointer_is_gaze);

  // Shows or hides the pointer, and keeps it on this monitor while `current_screen` expects a press.
  void updatePointer(const experiment::ScreenContent& current_screen);

  [[nodiscard]] bool isShowing() const { return is_showing_; }
  // Incremented on each expose event, after which the window must be redrawn.
  [[nodiscard]] int getExposeCount() const { return expose_count_; }
  [[nodiscard]] std::optional<Point> getPointerPx() const;

 protected:
  bool event(QEvent* event) override;

 private:
  void showOnMonitor(QScreen* monitor);
  [[nodiscard]] Point toDevicePx(QPointF position) const;

  InputQueue* input_queue_;
  bool pointer_is_gaze_;
  std::shared_ptr<const experiment::PreparedScreen> trial_screen_;  // Of the last call of updatePointer.
  QString monitor_name_;
  QPointer<QScreen> monitor_;
  std::atomic<bool> is_showing_ = false;
  std::atomic<int> expose_count_ = 0;
  mutable std::mutex mutex_;
  std::optional<Point> pointer_px_;
};

}  // namespace gazewright::app
