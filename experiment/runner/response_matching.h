#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/study/resolved_screen.h"
#include "experiment/runner/frame_loop.h"

namespace gazewright::experiment {

struct MatchedResponse {
  std::string value;  // As in ResponseRecord.
  std::size_t option_index = 0;
};

// Returns the response to `screen` that `input` gives, or nullopt. The time of `input` is not checked.
[[nodiscard]] std::optional<MatchedResponse> matchResponse(const ResolvedScreen& screen, const InputEvent& input,
                                                           Size screen_px);

// Sends the onsets and responses of one trial to the frame loop's outputs. During its lifetime it listens to the
// display, so that a response is sent when it occurs instead of at the next frame. All times are on the session clock.
class TrialEventSender {
 public:
  TrialEventSender(FrameLoop& frame_loop, int trial_number, Size screen_px);
  TrialEventSender(const TrialEventSender&) = delete;
  TrialEventSender& operator=(const TrialEventSender&) = delete;
  ~TrialEventSender();

  // Also starts listening for a response to `screen`, which must outlive this object. Ignores a mouse press before
  // `min_press_ms`.
  void sendOnset(const ResolvedScreen& screen, double onset_ms, double min_press_ms);
  void stopListening();
  // Does nothing if a response to `screen` has been sent.
  void sendResponse(const ResolvedScreen& screen, const MatchedResponse& response, double time_ms);

 private:
  void handleInput(const InputEvent& input);

  FrameLoop* frame_loop_;
  double clock_offset_ms_;
  int trial_number_;
  Size screen_px_;
  std::recursive_mutex mutex_;  // Guards the members below, and serialises the calls of the outputs.
  const ResolvedScreen* current_screen_ = nullptr;
  double onset_ms_ = 0;
  double min_press_ms_ = 0;
  std::vector<const ResolvedScreen*> answered_screens_;
};

}  // namespace gazewright::experiment
