#include "app/gui/run/input_queue.h"

#include <QGuiApplication>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

namespace gazewright::app {
namespace {

struct KeyboardRow {
  quint32 first_scan_code;  // X11 and Wayland report the evdev code of a key plus 8.
  std::string_view us_characters;
};

constexpr std::array kKeyboardRows{KeyboardRow{10, "1234567890"}, KeyboardRow{24, "qwertyuiop"},
                                   KeyboardRow{38, "asdfghjkl"}, KeyboardRow{52, "zxcvbnm"}};

constexpr std::array<std::pair<int, std::string_view>, 10> kKeyNames{{{Qt::Key_Space, "space"},
                                                                      {Qt::Key_Return, "enter"},
                                                                      {Qt::Key_Enter, "enter"},
                                                                      {Qt::Key_Escape, "escape"},
                                                                      {Qt::Key_Left, "left"},
                                                                      {Qt::Key_Right, "right"},
                                                                      {Qt::Key_Up, "up"},
                                                                      {Qt::Key_Down, "down"},
                                                                      {Qt::Key_Tab, "tab"},
                                                                      {Qt::Key_Backspace, "backspace"}}};

std::string findKeyName(const QKeyEvent& event) {
  const int key = event.key();
  for (const auto& [named_key, name] : kKeyNames) {
    if (named_key == key) return std::string(name);
  }
  // key() is in upper case, which merges letters such as i and dotless i. text() is a control character with Ctrl.
  if (const QString text = event.text(); !text.isEmpty() && text.front().isPrint()) return text.toLower().toStdString();
  const auto character = static_cast<char32_t>(key);
  return key > 0 && key < Qt::Key_Escape ? QString::fromUcs4(&character, 1).toLower().toStdString() : "";
}

// A letter of a Latin layout has no second name: on a German keyboard, the key Z must not also answer "y".
std::string findUsKeyName(const QKeyEvent& event, const std::string& name) {
  const QString text = QString::fromStdString(name);
  const bool is_other_script = !text.isEmpty() && text.front().script() > QChar::Script_Latin;
  for (const KeyboardRow& row : kKeyboardRows) {
    const quint32 index = event.nativeScanCode() - row.first_scan_code;
    if (index < row.us_characters.size() && (is_other_script || &row == kKeyboardRows.data()))
      return std::string(row.us_characters.substr(index, 1));
  }
  return "";
}

}  // namespace

// X11 and Wayland timestamp an event with the low 32 bits of the monotonic clock in milliseconds. The timestamp is used
// if the implied delay is below `kMaxDelayMs`. It is truncated, so the result is the midpoint of the elapsed part of
// that millisecond, which is at most 0.5 ms from the event.
double getEventTimeMs(const QInputEvent& event) {
  constexpr std::uint32_t kMaxDelayMs = 1000;
  const double now_ms = getMonotonicMs();
  const auto delay_ms = static_cast<std::uint32_t>(static_cast<std::uint64_t>(now_ms) - event.timestamp());
  if (delay_ms >= kMaxDelayMs) return now_ms;
  const double timestamp_ms = std::floor(now_ms) - delay_ms;
  return std::midpoint(timestamp_ms, std::min(timestamp_ms + 1, now_ms));
}

experiment::KeyPress toKeyPress(const QKeyEvent& event) {
  const std::string name = findKeyName(event);
  return {name, findUsKeyName(event, name), event.modifiers().testFlag(Qt::ControlModifier)};
}

InputQueue::InputQueue() {
  qApp->installEventFilter(this);
  connect(qApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
    if (state != Qt::ApplicationActive) postInput(experiment::InputEvent::Kind::FocusLost);
  });
}

void InputQueue::postInput(experiment::InputEvent input) {
  const std::scoped_lock lock(mutex_);
  if (listener_) listener_(input);
  pending_inputs_.push_back(std::move(input));
}

std::vector<experiment::InputEvent> InputQueue::takeInputs() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(pending_inputs_, {});
}

void InputQueue::setListener(const experiment::InputListener& listener) {
  const std::scoped_lock lock(mutex_);
  listener_ = listener;
}

bool InputQueue::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress || !watched->isWindowType()) return false;
  const auto& key_event = *static_cast<const QKeyEvent*>(event);
  // Ignore auto-repeat, so that a held key cannot answer or skip several trials.
  if (!key_event.isAutoRepeat()) {
    postInput({.kind = experiment::InputEvent::Kind::Key,
               .time_ms = getEventTimeMs(key_event),
               .key = toKeyPress(key_event)});
  }
  return true;
}

}  // namespace gazewright::app
