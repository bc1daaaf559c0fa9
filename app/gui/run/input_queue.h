#pragma once

#include <QKeyEvent>
#include <QObject>
#include <mutex>
#include <vector>

#include "core/base/clock.h"
#include "experiment/display/display.h"

namespace gazewright::app {

// Returns the time of `event` on the monotonic clock, without the latency of the event loop where possible.
[[nodiscard]] double getEventTimeMs(const QInputEvent& event);

// Returns the names of the key of `event`. They are empty for a key that a design cannot name.
[[nodiscard]] experiment::KeyPress toKeyPress(const QKeyEvent& event);

// Passes input from the GUI thread to the protocol thread. During its lifetime, it intercepts the keys of every window.
class InputQueue final : public QObject {
 public:
  InputQueue();

  void postInput(experiment::InputEvent input);
  void postInput(experiment::InputEvent::Kind kind) { postInput({kind, getMonotonicMs()}); }
  [[nodiscard]] std::vector<experiment::InputEvent> takeInputs();
  // Implements Display::setInputListener.
  void setListener(const experiment::InputListener& listener);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  std::mutex mutex_;
  std::vector<experiment::InputEvent> pending_inputs_;
  experiment::InputListener listener_;
};

}  // namespace gazewright::app
