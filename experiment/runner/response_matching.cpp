#include "experiment/runner/response_matching.h"

#include <algorithm>

#include "experiment/display/rating_layout.h"

namespace gazewright::experiment {

std::optional<MatchedResponse> matchResponse(const ResolvedScreen& screen, const InputEvent& input, Size screen_px) {
  if (input.kind == InputEvent::Kind::Key && !input.key.has_control) {
    const std::string* key = input.key.findIn(screen.keys);
    if (key) return MatchedResponse{*key, static_cast<std::size_t>(key - screen.keys.data())};
  }
  if (input.kind != InputEvent::Kind::Press) return std::nullopt;
  if (screen.response == ScreenResponse::Press) return MatchedResponse{std::string(kPressResponse)};
  if (screen.response == ScreenResponse::Click) return MatchedResponse{std::string(kClickResponse)};
  if (screen.response != ScreenResponse::Rating) return std::nullopt;
  return findRatingButton(input.position_px, screen.rating_point_count, screen_px).transform([](int index) {
    return MatchedResponse{std::to_string(index + 1), static_cast<std::size_t>(index)};
  });
}

TrialEventSender::TrialEventSender(FrameLoop& frame_loop, int trial_number, Size screen_px)
    : frame_loop_(&frame_loop),
      clock_offset_ms_(frame_loop.getClockOffsetMs()),
      trial_number_(trial_number),
      screen_px_(screen_px) {
  frame_loop.getDisplay().setInputListener([this](const InputEvent& input) { handleInput(input); });
}

TrialEventSender::~TrialEventSender() { frame_loop_->getDisplay().setInputListener({}); }

void TrialEventSender::sendOnset(const ResolvedScreen& screen, double onset_ms, double min_press_ms) {
  const std::scoped_lock lock(mutex_);
  frame_loop_->sendEvent({MessageKind::Onset, onset_ms - clock_offset_ms_, trial_number_, screen.spec_index,
                          screen.name.getText(), screen.marker});
  current_screen_ = &screen;
  onset_ms_ = onset_ms;
  min_press_ms_ = min_press_ms;
}

void TrialEventSender::stopListening() {
  const std::scoped_lock lock(mutex_);
  current_screen_ = nullptr;
}

void TrialEventSender::sendResponse(const ResolvedScreen& screen, const MatchedResponse& response, double time_ms) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::contains(answered_screens_, &screen)) return;
  frame_loop_->sendEvent({MessageKind::Response, time_ms - clock_offset_ms_, trial_number_, screen.spec_index,
                          response.value, screen.response_marker, response.option_index});
  answered_screens_.push_back(&screen);
}

void TrialEventSender::handleInput(const InputEvent& input) {
  const std::scoped_lock lock(mutex_);
  const double time_ms = input.time_ms + clock_offset_ms_;
  if (!current_screen_ || time_ms < onset_ms_ || (input.kind == InputEvent::Kind::Press && time_ms < min_press_ms_))
    return;
  if (const auto response = matchResponse(*current_screen_, input, screen_px_))
    sendResponse(*current_screen_, *response, time_ms);
}

}  // namespace gazewright::experiment
