#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/timed_message.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::experiment {

// The onset of a trial's screen, or the subject's response to it.
struct TrialEvent {
  MessageKind kind = MessageKind::Onset;  // Onset or Response.
  double time_ms = 0;                     // On the display's clock.
  int trial_number = 0;
  std::size_t screen_index = 0;  // In the design.
  std::string text;              // The screen's name, or the response: a key, a rating, "press" or "click".
  std::optional<int> marker;     // The screen's `marker` for an onset, or its `response_marker`.
  std::size_t option_index = 0;  // For a response: the index of the key or rating point; 0 for the mouse.
};

// A destination of a run's events and samples other than the session file, such as a trigger box. No function may
// block on a device.
class RunOutput {
 public:
  virtual ~RunOutput() = default;

  // Called directly after the swap for an onset, and on the input thread for a response. Calls never overlap each
  // other, but can overlap those of the other functions.
  virtual void sendEvent(const TrialEvent& /*event*/) {}
  // Called once per frame, with times on the display's clock.
  virtual void sendSamples(std::span<const tracker::SourceSample> /*samples*/) {}
  // Returns the messages to store in the session since the last call, with times on the display's clock.
  [[nodiscard]] virtual std::vector<TimedMessage> takeMessages() { return {}; }
  // Returns the reason why the run must wait (such as a disconnected device), or nullopt.
  [[nodiscard]] virtual std::optional<std::string> getFault() const { return std::nullopt; }
};

}  // namespace gazewright::experiment
