#include "experiment/runner/frame_loop.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "experiment/runner/operator_keys.h"

namespace gazewright::experiment {
namespace {

constexpr double kLateFrameThreshold = 1.2;  // In refresh periods; a longer interval is a late frame.
constexpr double kEyeLostTimeoutMs = 700;    // Longer than a blink.
constexpr double kAlarmDurationMs = 5000;    // For transient faults.
constexpr double kInitialDrawMarginMs = 4;

}  // namespace

const InputEvent* FrameLoop::Frame::findInput(InputEvent::Kind kind) const {
  const auto found = std::ranges::find(inputs, kind, &InputEvent::kind);
  return found == inputs.end() ? nullptr : &*found;
}

FrameLoop::FrameLoop(Display& subject_display, tracker::GazeSource& gaze_source, RunObserver observer)
    : display_(&subject_display),
      source_(&gaze_source),
      observer_(std::move(observer)),
      draw_margin_ms_(kInitialDrawMarginMs) {
  status_.timing = subject_display.startPresentation();
}

void FrameLoop::startRecording(SessionWriter& writer, double start_ms) {
  writer_ = &writer;
  clock_offset_ms_ += start_ms - frame_time_ms_;
  frame_time_ms_ = last_eye_detection_ms_ = start_ms;
  last_sample_ms_.reset();
  clearHistory();
}

void FrameLoop::recordSample(tracker::SourceSample source_sample) {
  TrackerSample& sample = source_sample.gaze;
  sample.time_ms += clock_offset_ms_;
  if (last_sample_ms_ > sample.time_ms) {
    // The capture time is unknown, so record a lost sample but keep its raw features.
    sample = {*last_sample_ms_};
    last_backward_timestamp_ms_ = frame_time_ms_;
    marks_.insert(TrialMark::BackwardTimestamp);
  }
  last_sample_ms_ = sample.time_ms;
  const EyeSample gaze = correction_.correctSample(sample).getEye(Eye::Mean);
  if (gaze.position || gaze.pupil_size) last_eye_detection_ms_ = frame_time_ms_;
  status_.gaze_px = gaze.position;
  if (writer_) writer_->add(sample, source_sample.eye);
  raw_history_.push_back(sample);
  gaze_history_.push_back({sample.time_ms, gaze.position, gaze.pupil_size});
  if (source_sample.eye) eye_history_.push_back(std::move(*source_sample.eye));
}

void FrameLoop::updateAlarm() {
  if (const auto reason = getFault()) {
    status_.alarm = *reason;
  } else if (!status_.source.alarm.empty()) {
    status_.alarm = status_.source.alarm;
  } else if (last_backward_timestamp_ms_ > frame_time_ms_ - kAlarmDurationMs) {
    status_.alarm = kBackwardTimestampWarning;
  } else {
    status_.alarm = frame_time_ms_ - last_eye_detection_ms_ > kEyeLostTimeoutMs ? "The eye is lost." : "";
  }
}

std::optional<std::string> FrameLoop::getFault() const {
  if (auto failure = writer_ ? writer_->getLastError() : std::nullopt) return failure;
  if (const tracker::SourceStatus& source_status = status_.source; !source_status.is_connected) {
    return source_status.alarm.empty() ? "The gaze source is disconnected. Plug it in again." : source_status.alarm;
  }
  for (const RunOutput* output : outputs_) {
    if (auto fault = output->getFault()) return fault;
  }
  return display_->getFault();
}

void FrameLoop::throwIfInterrupted(const Frame& frame) const {
  using Cause = Interruption::Cause;
  if (frame.findInput(InputEvent::Kind::Abort)) throw Interruption(Cause::Abort);
  if (interrupt_policy_ != InterruptPolicy::None && getFault()) throw Interruption(Cause::Fault);
  if (interrupt_policy_ != InterruptPolicy::FaultsAndOperator) return;
  if (frame.findInput(InputEvent::Kind::Pause)) throw Interruption(Cause::Pause);
  if (frame.findInput(InputEvent::Kind::Recalibrate)) throw Interruption(Cause::Recalibrate);
  if (frame.findInput(InputEvent::Kind::Skip)) throw Interruption(Cause::Skip);
}

void FrameLoop::sendEvent(const TrialEvent& event) const {
  for (RunOutput* output : outputs_) output->sendEvent(event);
}

void FrameLoop::readSamples(double display_ms) {
  std::vector<tracker::SourceSample> samples = source_->readSamples(display_ms);
  for (RunOutput* output : outputs_) {
    output->sendSamples(samples);
    for (TimedMessage& message : output->takeMessages()) {
      message.time_ms += clock_offset_ms_;
      if (writer_) writer_->add(std::move(message));
    }
  }
  for (tracker::SourceSample& source_sample : samples) recordSample(std::move(source_sample));
}

void FrameLoop::readSamplesBeforeSwap() {
  if (std::exchange(has_read_before_swap_, true)) return;
  const double deadline_ms =
      frame_time_ms_ - clock_offset_ms_ + std::max(0.0, status_.timing.refresh_ms - draw_margin_ms_);
  const double now_ms = display_->waitUntil(deadline_ms);
  has_waited_before_swap_ = now_ms < deadline_ms + draw_margin_ms_;
  readSamples(now_ms);
}

FrameLoop::Frame FrameLoop::presentFrame(const ScreenContent& screen,
                                         const std::function<void(double time_ms)>& on_swap) {
  status_.screen = screen;
  status_.screen.overlays = overlays_;
  if (!screen.prompt.empty()) status_.screen.prompt += formatOperatorKeyHint(subject_keys_);
  const double display_ms = display_->presentFrame(status_.screen);
  if (on_swap) on_swap(display_ms + clock_offset_ms_);
  Frame frame{display_ms + clock_offset_ms_, display_->takeInput()};
  for (InputEvent& input : frame.inputs) {
    input = convertOperatorKey(std::move(input), subject_keys_, !screen.prompt.empty());
    input.time_ms += clock_offset_ms_;
  }
  if (frame.time_ms - frame_time_ms_ > kLateFrameThreshold * status_.timing.refresh_ms) {
    ++late_frame_count_;
    if (has_read_before_swap_ && has_waited_before_swap_) ++draw_margin_ms_;
  }
  frame_time_ms_ = frame.time_ms;
  if (frame.findInput(InputEvent::Kind::FocusLost)) marks_.insert(TrialMark::FocusLost);
  if (display_->getFault()) marks_.insert(TrialMark::MonitorLost);

  if (!std::exchange(has_read_before_swap_, false)) readSamples(display_ms);
  status_.source = source_->getStatus();
  if (!status_.source.is_connected) marks_.insert(TrialMark::SourceLost);
  if (!status_.source.alarm.empty()) marks_.insert(TrialMark::SourceAlarm);
  updateAlarm();
  if (observer_) observer_(status_);
  throwIfInterrupted(frame);
  return frame;
}

bool FrameLoop::hasElapsed(double onset_ms, double duration_ms) const {
  const double refresh_ms = status_.timing.refresh_ms;
  return std::round((frame_time_ms_ - onset_ms) / refresh_ms) + 1 >= std::round(duration_ms / refresh_ms);
}

Interval FrameLoop::presentFor(const ScreenContent& screen, double duration_ms,
                               const std::function<bool(const Frame&)>& is_done) {
  Frame frame = presentFrame(screen);
  const double onset_ms = frame.time_ms;
  while (!(is_done && is_done(frame)) && !hasElapsed(onset_ms, duration_ms)) frame = presentFrame(screen);
  return {onset_ms, frame.time_ms + status_.timing.refresh_ms};
}

InputEvent FrameLoop::waitForInput(const ScreenContent& screen, std::initializer_list<InputEvent::Kind> kinds) {
  for (;;) {
    clearHistory();
    const Frame frame = presentFrame(screen);
    for (const InputEvent::Kind kind : kinds) {
      if (const InputEvent* input = frame.findInput(kind)) return *input;
    }
  }
}

void FrameLoop::clearHistory() {
  raw_history_.clear();
  gaze_history_.clear();
  eye_history_.clear();
}

}  // namespace gazewright::experiment
