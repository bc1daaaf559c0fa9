#include "app/gui/run/live_run.h"

#include <QApplication>
#include <QPointer>
#include <QTimer>
#include <algorithm>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>

#include "app/gui/rig/camera_setup_panel.h"
#include "app/gui/rig/window_system.h"
#include "app/gui/run/operator_console.h"
#include "app/gui/run/screen_painter.h"
#include "app/gui/run/sleep_inhibitor.h"
#include "app/gui/run/window_display.h"
#include "core/base/clock.h"
#include "experiment/display/prepared_screen.h"
#include "experiment/runner/prepared_trial.h"

namespace gazewright::app {
namespace {

constexpr std::chrono::milliseconds kConsoleUpdateInterval{33};

// Passes the latest status from the protocol thread to the GUI thread.
class LatestStatusSlot {
 public:
  void putStatus(const experiment::RunStatus& status) {
    const std::scoped_lock lock(mutex_);
    status_ = status;
  }

  std::optional<experiment::RunStatus> takeStatus() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(status_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::optional<experiment::RunStatus> status_;
};

// A repaint of the console occupies the thread that sends a response to a trigger box. While a screen awaits one, the
// console is therefore updated rarely.
class ConsoleThrottle {
 public:
  explicit ConsoleThrottle(const DeviceSettings& devices)
      : has_trigger_box_(std::ranges::any_of(parseMarkerOutputs(devices.markers), &MarkerOutputSpec::isSerial)) {}

  // Returns whether to show `status`, and if so records the update.
  bool acquireUpdate(const experiment::RunStatus& status) {
    constexpr double kResponseUpdateIntervalMs = 1000;
    const auto& screen = status.screen.trial_screen;
    const bool awaits_response = has_trigger_box_ && screen && screen->spec.response != ScreenResponse::None;
    if (awaits_response && screen == shown_screen_.lock() && status.alarm.empty() &&
        getMonotonicMs() < update_time_ms_ + kResponseUpdateIntervalMs) {
      return false;
    }
    shown_screen_ = screen;
    update_time_ms_ = getMonotonicMs();
    return true;
  }

 private:
  bool has_trigger_box_;
  std::weak_ptr<const experiment::PreparedScreen> shown_screen_;
  double update_time_ms_ = 0;
};

// Hides all visible top-level windows, so that the user cannot edit the study or quit during a run.
class ScopedWindowHider {
 public:
  ScopedWindowHider() {
    for (QWidget* window : QApplication::topLevelWidgets()) {
      if (window->isVisible()) hidden_windows_.emplace_back(window);
    }
    setVisible(false);
  }
  ScopedWindowHider(const ScopedWindowHider&) = delete;
  ScopedWindowHider& operator=(const ScopedWindowHider&) = delete;
  ~ScopedWindowHider() { setVisible(true); }

 private:
  void setVisible(bool visible) const {
    for (QWidget* window : hidden_windows_) {
      if (window) window->setVisible(visible);
    }
  }

  std::vector<QPointer<QWidget>> hidden_windows_;  // QPointer, since a tool tip deletes itself.
};

void requireFontsForTexts(const SessionHeader& header) {
  for (const std::string& text : experiment::collectSubjectTexts(header)) {
    if (const auto character = findMissingGlyph(text)) {
      throw Error(
          "no installed font has the character U+{:04X} of the text \"{}\"; install one, such as the package "
          "fonts-noto",
          static_cast<std::uint32_t>(*character), text);
    }
  }
}

}  // namespace

void runOnMonitor(const SessionHeader& header, QScreen* monitor, const DisplayProtocol& run_protocol) {
  requireFontsForTexts(header);
  if (!monitor) throw Error("the subject's monitor is disconnected");
  const SleepInhibitor sleep_inhibitor;
  const ScopedWindowHider window_hider;
  InputQueue input_queue;
  OperatorConsole console(header, input_queue);
  QList<QScreen*> other_monitors = QGuiApplication::screens();
  other_monitors.removeIf([&](const QScreen* other) { return other->geometry().intersects(monitor->geometry()); });
  if (!other_monitors.empty()) {
    console.setGeometry(other_monitors.front()->availableGeometry().adjusted(40, 40, -40, -40));
    console.show();
  }
  SubjectWindow window(monitor, input_queue, header.source.kind == SourceKind::Mouse);
  std::optional<CameraSetupPanel> floating_panel;
  if (other_monitors.empty()) floating_panel.emplace().floatAbove(window);

  LatestStatusSlot latest_status;
  const WindowDisplay::Options options{*header.settings.screen,
                                       monitor->refreshRate() >= 20 ? monitor->refreshRate() : 60,
                                       other_monitors.empty(), detectWindowSystem()};
  std::future<void> result = std::async(std::launch::async, [&] {
    WindowDisplay display(window, input_queue, options);
    run_protocol(display, [&](const experiment::RunStatus& status) {
      display.setSourceStatus(status.source);
      latest_status.putStatus(status);
    });
  });

  QEventLoop event_loop;
  QTimer timer;
  bool has_alarm = false;
  ConsoleThrottle console_throttle(header.settings.devices);
  QObject::connect(&timer, &QTimer::timeout, &event_loop, [&] {
    if (result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) event_loop.quit();
    const auto status = latest_status.takeStatus();
    if (!status) return;
    window.updatePointer(status->screen);
    if (console_throttle.acquireUpdate(*status)) console.setStatus(*status);
    if (floating_panel) floating_panel->setStatus(status->source);
    if (!std::exchange(has_alarm, !status->alarm.empty()) && has_alarm) QApplication::beep();
  });
  timer.start(kConsoleUpdateInterval);
  event_loop.exec();
  // The event loop also exits on desktop shutdown, which must abort the run.
  input_queue.postInput(experiment::InputEvent::Kind::Abort);
  result.get();
}

experiment::RunResult runLiveSession(experiment::Run& run, QScreen* monitor) {
  experiment::RunResult result;
  runOnMonitor(run.getHeader(), monitor, [&](experiment::Display& display, const experiment::RunObserver& observer) {
    result = run.executeOnDisplay(display, observer);
  });
  return result;
}

}  // namespace gazewright::app
