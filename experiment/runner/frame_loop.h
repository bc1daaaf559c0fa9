#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/storage/session_writer.h"
#include "experiment/display/display.h"
#include "experiment/runner/run_output.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::experiment {

inline constexpr const char* kBackwardTimestampWarning =
    "The source's timestamps went backward. Those samples are recorded as lost.";

// The state displayed by the operator's console.
struct RunStatus {
  ScreenContent screen;
  std::string activity;
  std::string trial_summary;     // The current trial's number, block and variables.
  std::string response_summary;  // The latest response, and the accuracy so far.
  std::size_t started_trial_count = 0;
  std::size_t trial_count = 0;
  DisplayTiming timing;
  tracker::SourceStatus source;
  std::optional<Point> gaze_px;
  std::string alarm;
};

// Called after each frame on the protocol's thread. Must not block.
using RunObserver = std::function<void(const RunStatus&)>;

// Thrown to unwind the current presentation, and caught by the protocol's state machine.
struct Interruption : std::exception {
  enum class Cause { Abort, Pause, Recalibrate, Skip, Fault };

  explicit Interruption(Cause interruption_cause) : cause(interruption_cause) {}
  Cause cause;
};

// The protocol's frame loop. Each frame presents a screen, records the pending gaze samples and collects input events.
// All times are on the session clock.
class FrameLoop {
 public:
  struct Frame {
    double time_ms = 0;
    std::vector<InputEvent> inputs;

    [[nodiscard]] const InputEvent* findInput(InputEvent::Kind kind) const;
  };

  // Selects the events that throw an Interruption. An abort always throws.
  enum class InterruptPolicy { None, Faults, FaultsAndOperator };

  FrameLoop(Display& subject_display, tracker::GazeSource& gaze_source, RunObserver observer);

  // Sends subsequent samples to `writer`, and continues the session clock from `start_ms`.
  void startRecording(SessionWriter& writer, double start_ms);
  [[nodiscard]] double getClockOffsetMs() const { return clock_offset_ms_; }
  // Returns the time of the latest frame.
  [[nodiscard]] double getTimeMs() const { return frame_time_ms_; }

  // `output` must outlive the loop.
  void addOutput(RunOutput& output) { outputs_.push_back(&output); }
  // Passes `event` to every output. May be called from any thread.
  void sendEvent(const TrialEvent& event) const;
  // Draws `overlays` over every later frame.
  void setOverlays(std::vector<ScreenOverlay> overlays) { overlays_ = std::move(overlays); }
  // Sets the design's response keys, which act as the operator's only with Ctrl.
  void setSubjectKeys(std::vector<std::string> key_names) { subject_keys_ = std::move(key_names); }
  [[nodiscard]] bool hasSubjectKeys() const { return !subject_keys_.empty(); }

  // Calls `on_swap` with the frame's time directly after the swap, before any other work.
  Frame presentFrame(const ScreenContent& screen, const std::function<void(double time_ms)>& on_swap = {});
  // Waits until the latest time at which the next frame can still be drawn, and reads the samples up to then. The next
  // presentFrame() then reads none.
  void readSamplesBeforeSwap();
  // Returns whether the next frame is due at or after the whole number of refreshes nearest to `duration_ms`. Missed
  // refreshes are counted, so a late frame never extends a presentation.
  [[nodiscard]] bool hasElapsed(double onset_ms, double duration_ms) const;
  // Presents `screen` for the whole number of refreshes nearest to `duration_ms`, or until `is_done` returns true. The
  // returned interval ends at the next frame's deadline.
  Interval presentFor(const ScreenContent& screen, double duration_ms,
                      const std::function<bool(const Frame&)>& is_done = {});
  // Presents `screen` until an input event of one of `kinds` arrives, and returns that event.
  InputEvent waitForInput(const ScreenContent& screen, std::initializer_list<InputEvent::Kind> kinds);

  void setInterruptPolicy(InterruptPolicy policy) { interrupt_policy_ = policy; }
  // Returns the fault that blocks the run (a disconnected camera or monitor, or a write failure), or nullopt.
  [[nodiscard]] std::optional<std::string> getFault() const;

  // The samples read since clearHistory(). The eye history is empty for a source without camera frames.
  [[nodiscard]] std::span<const GazeSample> getGazeHistory() const { return gaze_history_; }
  [[nodiscard]] std::span<const FrameFeatures> getEyeHistory() const { return eye_history_; }
  // The same samples with all their channels, and without the correction.
  [[nodiscard]] std::span<const TrackerSample> getRawHistory() const { return raw_history_; }
  void clearHistory();
  // Corrects the gaze of later samples. The session file receives them uncorrected.
  void setCorrection(TrackerCorrection correction) { correction_ = std::move(correction); }

  // Each returns the value accumulated since its previous call, and resets it.
  [[nodiscard]] int takeLateFrameCount() { return std::exchange(late_frame_count_, 0); }
  [[nodiscard]] std::set<TrialMark> takeMarks() { return std::exchange(marks_, {}); }

  [[nodiscard]] Display& getDisplay() { return *display_; }
  [[nodiscard]] tracker::GazeSource& getSource() { return *source_; }
  [[nodiscard]] RunStatus& getStatus() { return status_; }

 private:
  void recordSample(tracker::SourceSample source_sample);
  void readSamples(double display_ms);
  void updateAlarm();
  void throwIfInterrupted(const Frame& frame) const;

  Display* display_;
  tracker::GazeSource* source_;
  RunObserver observer_;
  SessionWriter* writer_ = nullptr;
  std::vector<RunOutput*> outputs_;
  std::vector<ScreenOverlay> overlays_;
  std::vector<std::string> subject_keys_;
  double draw_margin_ms_;  // The time that readSamplesBeforeSwap() leaves for drawing. Grows after a late frame.
  bool has_read_before_swap_ = false;
  bool has_waited_before_swap_ = false;  // The wait, and no earlier delay, determined when drawing began.
  InterruptPolicy interrupt_policy_ = InterruptPolicy::None;
  RunStatus status_;
  double clock_offset_ms_ = 0;
  double frame_time_ms_ = 0;
  std::optional<double> last_sample_ms_;
  double last_eye_detection_ms_ = 0;
  std::optional<double> last_backward_timestamp_ms_;
  int late_frame_count_ = 0;
  std::set<TrialMark> marks_;
  TrackerCorrection correction_;
  std::vector<TrackerSample> raw_history_;
  std::vector<GazeSample> gaze_history_;
  std::vector<FrameFeatures> eye_history_;
};

}  // namespace gazewright::experiment
