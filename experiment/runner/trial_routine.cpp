#include "experiment/runner/trial_routine.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "core/study/responses.h"
#include "experiment/display/screen_label.h"
#include "experiment/runner/gaze_contingency.h"
#include "experiment/runner/response_matching.h"
#include "experiment/runner/trial_recorder.h"

namespace gazewright::experiment {
namespace {

constexpr double kLocateTimeoutMs = 15000;
constexpr double kPostTrialBlankMs = 300;
constexpr double kDoubleClickMs = 300;  // A press this soon after a mouse response is not another response.
constexpr double kNonInteractiveScreenTimeoutMs = 60000;  // For a screen that has no timeout of its own.

class TrialRoutine {
 public:
  TrialRoutine(SessionContext& context, const PreparedTrial& prepared)
      : context_(context),
        frame_loop_(context.frame_loop),
        prepared_(prepared),
        recorder_(context),
        trial_(recorder_.getRecord()),
        responses_(prepared.screens.size()),
        mask_spec_{
            .name = ScreenName("mask"), .spec_index = prepared.screens.size(), .response = ScreenResponse::Click},
        sender_(frame_loop_, trial_.number, context.getScreenGeometry().size_px) {}

  [[nodiscard]] TrialRecorder& getRecorder() { return recorder_; }

  void presentScreens() {
    for (std::size_t index = 0; index < prepared_.screens.size(); ++index) {
      // A response during the last refresh arrives with the next frame, which therefore cannot show its feedback.
      if (isFeedbackUndecided(index)) endLastScreen(presentBlankFrame());
      presentScreen(index);
    }
    // The mask replaces the scene on the frame after the press, so that the search cannot continue.
    const bool is_masked = context_.mustLocateChange() && responses_.back();
    const FrameLoop::Frame frame = is_masked ? presentMaskOnset() : presentBlankFrame();
    endLastScreen(frame);
    scoreResponses();
    if (context_.getProtocol().task != Task::ChangeDetection) return;
    trial_.outcome = responses_.back() ? Outcome::Responded : Outcome::Timeout;
    if (responses_.back() && context_.mustLocateChange())
      locateChange(is_masked ? frame.time_ms : presentMaskOnset().time_ms);
  }

 private:
  [[nodiscard]] double getTimeoutMs(const ResolvedScreen& spec) const {
    return spec.duration_ms.value_or(context_.is_interactive ? std::numeric_limits<double>::infinity()
                                                             : kNonInteractiveScreenTimeoutMs);
  }

  // Returns whether the screen at `index` gives feedback on the preceding screen, which has no response so far.
  [[nodiscard]] bool isFeedbackUndecided(std::size_t index) const {
    return index > 0 && !responses_[index - 1] &&
           prepared_.screens[index]->spec.feedback_for == prepared_.screens[index - 1]->spec.name;
  }

  FrameLoop::Frame presentBlankFrame() {
    return frame_loop_.presentFrame(context_.makeBlankScreen(), [&](double) { sender_.stopListening(); });
  }

  // Ends the last presentation at `frame`, which belongs to no screen of the design.
  void endLastScreen(const FrameLoop::Frame& frame) {
    recordGazeReachedSwap(frame.time_ms);
    recorder_.recordOffset(frame.time_ms);
    collectResponses(frame);
  }

  void presentScreen(std::size_t index) {
    const PreparedScreenPointer& screen = prepared_.screens[index];
    const ResolvedScreen& spec = screen->spec;
    frame_loop_.getStatus().activity = getScreenLabel(spec.name);
    GazeContingency contingency(*screen, context_.getScreenGeometry(),
                                trial_.drift ? trial_.drift->offset_px : Point());
    FrameState state;
    std::optional<double> onset_ms;
    double element_onset_ms = 0;
    while (!onset_ms || !(responses_[index] || frame_loop_.hasElapsed(*onset_ms, getTimeoutMs(spec)))) {
      GazeContingency::Triggers triggers;
      if (contingency.needsSamples()) {
        frame_loop_.readSamplesBeforeSwap();
        triggers = contingency.updateState(frame_loop_.getGazeHistory(), onset_ms, state);
      }
      if (triggers.gaze_reached_ms) {
        trial_.presentations.back().gaze_reached_ms = *triggers.gaze_reached_ms - *onset_ms;
        gaze_reached_ms_ = triggers.gaze_reached_ms;
        return;
      }
      // Each element lasts from its own measured onset, so that a late frame cannot skip a short one.
      const bool is_next_element =
          onset_ms && !spec.sequence.empty() &&
          frame_loop_.hasElapsed(element_onset_ms, spec.sequence[state.sequence_index].duration_ms);
      if (is_next_element) state.sequence_index = (state.sequence_index + 1) % spec.sequence.size();
      const bool is_new_image = !onset_ms || is_next_element || triggers.saccade_ms;
      if (is_new_image) is_photodiode_white_ = !is_photodiode_white_;
      if (spec.feedback_for) state.feedback = chooseFeedback(*spec.feedback_for);

      const ScreenContent content = composeContent(screen, state);
      const FrameLoop::Frame frame = frame_loop_.presentFrame(content, [&](double time_ms) {
        if (!onset_ms) sender_.sendOnset(spec, time_ms, min_press_ms_);
      });
      if (!onset_ms) {
        onset_ms = frame.time_ms;
        recordGazeReachedSwap(frame.time_ms);
        recorder_.recordOnset(prepared_.presentations[index], frame.time_ms);
      }
      if (is_new_image) element_onset_ms = frame.time_ms;
      if (triggers.saccade_ms || (is_new_image && !spec.sequence.empty()))
        recorder_.recordImageOnset({frame.time_ms, content.image ? content.image->stimulus->getName() : ""});
      if (const auto sample_ms = triggers.saccade_ms ? triggers.saccade_ms : triggers.aperture_ms)
        recorder_.recordContingentUpdate({*sample_ms, frame.time_ms});
      collectResponses(frame);
    }
  }

  [[nodiscard]] ScreenContent composeContent(const PreparedScreenPointer& screen, const FrameState& state) const {
    ScreenContent content = composeFrame(screen, context_.getProtocol(), context_.getScreenGeometry(), state);
    content.background_grey = context_.background_grey;
    if (context_.getProtocol().photodiode) content.is_photodiode_white = is_photodiode_white_;
    return content;
  }

  // Logs the swap at `time_ms` if the end of `until_gaze` caused it.
  void recordGazeReachedSwap(double time_ms) {
    if (const auto sample_ms = std::exchange(gaze_reached_ms_, std::nullopt))
      recorder_.recordContingentUpdate({*sample_ms, time_ms});
  }

  // An input answers the screen that was displayed at its timestamp. One from the last refresh of a screen arrives with
  // the first frame of the next.
  void collectResponses(const FrameLoop::Frame& frame) {
    for (const InputEvent& input : frame.inputs) {
      const auto presentation = std::ranges::find_if(trial_.presentations, [&](const Presentation& candidate) {
        return input.time_ms >= candidate.onset_ms && (!candidate.offset_ms || input.time_ms < *candidate.offset_ms);
      });
      const auto index = static_cast<std::size_t>(presentation - trial_.presentations.begin());
      if (presentation == trial_.presentations.end() || responses_[index]) continue;
      const ResolvedScreen& spec = prepared_.screens[index]->spec;
      const auto value = acceptResponse(spec, input);
      if (!value) continue;
      ResponseRecord& response = responses_[index].emplace(*value, input.time_ms - presentation->onset_ms);
      if (spec.response == ScreenResponse::Click)
        response.click_px = presentation->placement.imageFromScreen(input.position_px);
      if (context_.getProtocol().task == Task::Custom) {
        presentation->response = response;
      } else {
        trial_.rt_ms = response.rt_ms;
      }
    }
  }

  // If `input` is a response to `spec`, sends and logs it, and returns its value.
  std::optional<std::string> acceptResponse(const ResolvedScreen& spec, const InputEvent& input) {
    const bool is_press = input.kind == InputEvent::Kind::Press;
    const auto response = matchResponse(spec, input, context_.getScreenGeometry().size_px);
    if (!response || (is_press && input.time_ms < min_press_ms_)) return std::nullopt;
    if (is_press) min_press_ms_ = input.time_ms + kDoubleClickMs;
    sender_.sendResponse(spec, *response, input.time_ms);
    recorder_.recordMessage(MessageKind::Response, input.time_ms, response->value);
    return response->value;
  }

  [[nodiscard]] double getPxPerDegree(std::size_t index) const {
    return prepared_.presentations[index].placement.getImagePxPerDegree(context_.getScreenGeometry());
  }

  [[nodiscard]] std::optional<bool> isCorrect(std::size_t index) const {
    return isResponseCorrect(context_.study, prepared_.screens[index]->spec, responses_[index], getPxPerDegree(index));
  }

  // Returns nullopt if the screen `name` was skipped, or if it was answered and is not scored.
  [[nodiscard]] std::optional<SubjectText> chooseFeedback(const ScreenName& name) const {
    const auto presentation = std::ranges::find(prepared_.presentations, name, &Presentation::screen);
    if (presentation == prepared_.presentations.end()) return std::nullopt;
    const auto index = static_cast<std::size_t>(presentation - prepared_.presentations.begin());
    const std::optional<bool> is_correct = isCorrect(index);
    if (is_correct == true) return SubjectText::FeedbackCorrect;
    if (!responses_[index]) return SubjectText::FeedbackTimeout;
    return is_correct ? std::optional(SubjectText::FeedbackIncorrect) : std::nullopt;
  }

  void scoreResponses() {
    if (context_.getProtocol().task != Task::Custom) return;
    for (std::size_t index = 0; index < trial_.presentations.size(); ++index)
      trial_.presentations[index].is_correct = isCorrect(index);
  }

  FrameLoop::Frame presentMaskOnset() {
    return frame_loop_.presentFrame(context_.makeMaskScreen(prepared_.presentations.back().placement),
                                    [&](double time_ms) { sender_.sendOnset(mask_spec_, time_ms, min_press_ms_); });
  }

  // The last step of the change-detection preset. The trial is complete without it.
  void locateChange(double mask_onset_ms) {
    const Trial& planned_trial = recorder_.getPlannedTrial();
    const Presentation& scene = trial_.presentations.back();
    if (planned_trial.change == Change::None) trial_.outcome = Outcome::FalseAlarm;
    recorder_.finishTrial(TrialStatus::Complete);
    frame_loop_.getStatus().activity = "Locating the change";
    recorder_.recordMessage(MessageKind::Onset, mask_onset_ms, mask_spec_.name.getText());
    frame_loop_.presentFor(context_.makeMaskScreen(scene.placement), kLocateTimeoutMs,
                           [&](const FrameLoop::Frame& frame) {
                             const InputEvent* click = frame.findInput(InputEvent::Kind::Press);
                             if (!click || !acceptResponse(mask_spec_, *click)) return false;
                             trial_.click_px = scene.placement.imageFromScreen(click->position_px);
                             trial_.click_latency_ms = click->time_ms - scene.onset_ms - *trial_.rt_ms;
                             return true;
                           });
    sender_.stopListening();
    if (!trial_.click_px || planned_trial.change == Change::None) return;
    const auto is_hit = isOnChangedObject(context_.study.stimuli.at(scene.image), planned_trial, *trial_.click_px,
                                          getPxPerDegree(trial_.presentations.size() - 1));
    trial_.outcome = is_hit.value_or(false) ? Outcome::Hit : Outcome::WrongLocation;
  }

  SessionContext& context_;
  FrameLoop& frame_loop_;
  const PreparedTrial& prepared_;
  TrialRecorder recorder_;
  TrialRecord& trial_;
  std::vector<std::optional<ResponseRecord>> responses_;  // One per screen.
  ResolvedScreen mask_spec_;
  TrialEventSender sender_;
  double min_press_ms_ = -std::numeric_limits<double>::infinity();
  std::optional<double> gaze_reached_ms_;  // The sample that ended the previous screen, until the next swap.
  bool is_photodiode_white_ = false;       // Alternates, so that a photodiode detects each onset of a screen or image.
};

TrialStatus getInterruptedTrialStatus(Interruption::Cause cause) {
  if (cause == Interruption::Cause::Skip) return TrialStatus::Skipped;
  return cause == Interruption::Cause::Abort ? TrialStatus::Interrupted : TrialStatus::Paused;
}

// Returns false if the operator skipped the trial.
bool presentTrial(SessionContext& context, const PreparedTrial& prepared, std::optional<DriftCheck> drift) {
  TrialRoutine routine(context, prepared);
  TrialRecorder& recorder = routine.getRecorder();
  if (!recorder.recordStart(drift)) {
    context.record.trials.pop_back();  // Nothing was presented, so the trial can restart.
    throw Interruption(Interruption::Cause::Fault);
  }
  try {
    routine.presentScreens();
  } catch (const Interruption& interruption) {
    recorder.recordOffset(context.frame_loop.getTimeMs());
    recorder.finishTrial(recorder.getRecord().outcome ? TrialStatus::Complete
                                                      : getInterruptedTrialStatus(interruption.cause));
    if (interruption.cause != Interruption::Cause::Skip) throw;
    return false;
  }
  recorder.finishTrial(TrialStatus::Complete);
  return true;
}

}  // namespace

void runTrial(SessionContext& context, const PreparedTrial& prepared, std::optional<DriftCheck> drift) {
  if (!presentTrial(context, prepared, drift)) return;
  // The blank frames collect the trial's last samples before the sync. A sync failure is reported as a fault.
  try {
    context.frame_loop.presentFor(context.makeBlankScreen(), kPostTrialBlankMs);
  } catch (const Interruption& interruption) {
    // Ignore a late skip, which would otherwise apply to the next trial.
    if (interruption.cause != Interruption::Cause::Skip) throw;
  }
  (void)context.writer.flushToDisk();
}

void skipTrial(SessionContext& context) { TrialRecorder(context).finishTrial(TrialStatus::Skipped); }

}  // namespace gazewright::experiment
