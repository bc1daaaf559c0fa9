#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/study/session.h"
#include "experiment/display/input_event.h"
#include "experiment/display/screen_content.h"

namespace gazewright::experiment {

// Called at once on the thread that receives `input`, whose time is on the display's clock.
using InputListener = std::function<void(const InputEvent& input)>;

// The subject's screen, mouse and keyboard. The protocol calls it from a single thread.
class Display {
 public:
  virtual ~Display() = default;

  // Called once, before the first frame.
  [[nodiscard]] virtual DisplayTiming startPresentation() = 0;
  // Loads the textures and glyphs of `screens`, so that presenting one takes no longer than any other frame.
  virtual void preloadScreens(std::span<const ScreenContent> /*screens*/) {}
  // Blocks until `time_ms` on the display's clock, and returns the current time. A simulated clock does not block.
  virtual double waitUntil(double time_ms) { return time_ms; }
  // Presents `screen`, blocks until it is displayed, and returns the display time in ms.
  virtual double presentFrame(const ScreenContent& screen) = 0;
  [[nodiscard]] virtual std::vector<InputEvent> takeInput() { return {}; }
  // Replaces the listener, after any call of the previous one has returned. It receives the events before takeInput()
  // does. A display that has no input thread ignores it.
  virtual void setInputListener(const InputListener& /*listener*/) {}
  [[nodiscard]] virtual std::optional<Point> getPointerPx() const { return std::nullopt; }
  // Returns the reason why frames cannot be displayed (such as a disconnected monitor), or nullopt.
  [[nodiscard]] virtual std::optional<std::string> getFault() const { return std::nullopt; }
};

}  // namespace gazewright::experiment
