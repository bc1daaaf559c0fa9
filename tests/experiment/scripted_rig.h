#pragma once

#include <functional>
#include <utility>

#include "experiment/display/display.h"
#include "experiment/display/prepared_screen.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::experiment {

// A fake display, tracker, subject and operator on a simulated clock. The subject fixates each target, or otherwise
// `gaze_px`, and presses to dismiss each text. `script` controls everything else.
class ScriptedRig final : public Display, public tracker::GazeSource {
 public:
  // Called for each frame. `elapsed_ms` is the time since the onset of the current screen or prompt.
  std::function<void(const ScreenContent& screen, double elapsed_ms)> script;
  double refresh_ms = 1000.0 / 60;
  double now_ms = 0;
  std::optional<Point> gaze_px = Point{683, 384};
  Point error_px;
  EyeSample left_eye;
  EyeSample right_eye;
  double clock_error_ms = 0;
  SetupRequirement requirement = SetupRequirement::Nothing;
  tracker::SourceStatus source_status;
  std::optional<std::string> monitor_fault;
  std::vector<ScreenContent> preloaded_screens;

  void postInput(InputEvent::Kind kind, Point position_px = {}) { postInput({kind, now_ms, position_px}); }
  void postInput(const InputEvent& input) {
    if (listener_) listener_(input);
    pending_inputs_.push_back(input);
  }
  void postKey(KeyPress key) { postInput({.kind = InputEvent::Kind::Key, .time_ms = now_ms, .key = std::move(key)}); }

  [[nodiscard]] DisplayTiming startPresentation() override { return {refresh_ms, true}; }
  void preloadScreens(std::span<const ScreenContent> screens) override {
    preloaded_screens.assign(screens.begin(), screens.end());
  }
  void setInputListener(const InputListener& listener) override { listener_ = listener; }
  double presentFrame(const ScreenContent& screen) override {
    now_ms += refresh_ms;
    const std::string content_key =
        (screen.trial_screen ? screen.trial_screen->spec.name.getText() : "") + screen.prompt + screen.text;
    if (std::exchange(content_key_, content_key) != content_key) content_onset_ms_ = now_ms;
    target_px_ = screen.target_px;
    if (screen.expects_press && !screen.trial_screen && !screen.mask) postInput(InputEvent::Kind::Press);
    if (script) script(screen, now_ms - content_onset_ms_);
    if (now_ms - content_onset_ms_ > 1e6)
      throw Error("timed out after 1000 s of simulated time on the screen \"{}\"", content_key);
    return now_ms;
  }
  [[nodiscard]] std::vector<InputEvent> takeInput() override { return std::exchange(pending_inputs_, {}); }
  [[nodiscard]] std::optional<Point> getPointerPx() const override {
    return gaze_px ? std::optional(target_px_.value_or(*gaze_px) + error_px) : std::nullopt;
  }
  [[nodiscard]] std::optional<std::string> getFault() const override { return monitor_fault; }

  [[nodiscard]] SetupRequirement getSetupRequirement() const override { return requirement; }
  [[nodiscard]] std::vector<tracker::SourceSample> readSamples(double time_ms) override {
    TrackerSample sample = TrackerSample::fromGaze({time_ms + clock_error_ms, getPointerPx()});
    sample[Eye::Left] = left_eye;
    sample[Eye::Right] = right_eye;
    return {{sample}};
  }
  [[nodiscard]] tracker::SourceStatus getStatus() const override { return source_status; }

 private:
  std::vector<InputEvent> pending_inputs_;
  InputListener listener_;
  std::string content_key_;
  double content_onset_ms_ = 0;
  std::optional<Point> target_px_;
};

}  // namespace gazewright::experiment
