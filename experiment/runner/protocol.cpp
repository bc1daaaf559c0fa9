#include "experiment/runner/protocol.h"

#include <format>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "experiment/runner/calibration_routine.h"
#include "experiment/runner/drift_check.h"
#include "experiment/runner/interludes.h"
#include "experiment/runner/trial_routine.h"

namespace gazewright::experiment {
namespace {

constexpr double kNonInteractiveFaultTimeoutMs = 10000;
constexpr double kEndScreenMs = 1500;

// Each state's handler presents frames until it can return the next state.
class ProtocolStateMachine {
 public:
  enum class State {
    Calibrate,
    Validate,
    Instructions,
    Trial,
    DriftFailed,
    Paused,
    Faulted,
    Closing,
    Finished,
    Aborted
  };

  explicit ProtocolStateMachine(SessionContext& context) : context_(context), frame_loop_(context.frame_loop) {}

  State runState(State state) {
    try {
      frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::None);
      switch (state) {
        case State::Calibrate:
          return runCalibration(CalibrationStart::Calibrate);
        case State::Validate:
          return runCalibration(CalibrationStart::Validate);
        case State::Instructions:
          return runInstructions();
        case State::Trial:
          return runNextTrial();
        case State::DriftFailed:
          return handleDriftFailure();
        case State::Paused:
          return waitWhilePaused();
        case State::Faulted:
          return waitForFaultRecovery();
        default:
          return runClosing();
      }
    } catch (const Interruption& interruption) {
      return handleInterruption(interruption.cause);
    }
  }

 private:
  [[nodiscard]] std::size_t getTrialIndex() const { return context_.record.trials.size(); }
  [[nodiscard]] const std::vector<Trial>& getPlan() const { return context_.record.header.plan; }

  State handleInterruption(Interruption::Cause cause) {
    switch (cause) {
      case Interruption::Cause::Abort:
        return State::Aborted;
      case Interruption::Cause::Pause:
        return State::Paused;
      case Interruption::Cause::Recalibrate:
        return State::Calibrate;
      case Interruption::Cause::Skip:
        skipTrial(context_);
        return State::Trial;
      default:
        return State::Faulted;
    }
  }

  State runCalibration(CalibrationStart start) {
    is_calibrated_ = false;
    calibration_passed_ = establishCalibration(context_, start);
    is_calibrated_ = true;
    return State::Instructions;
  }

  // An interrupted step is repeated, and a finished one is not.
  State runInstructions() {
    const std::size_t trial_index = getTrialIndex();
    if (trial_index == getPlan().size()) return State::Closing;
    if (instructed_index_ == trial_index) return State::Trial;
    if (std::exchange(interlude_trial_index_, trial_index) != trial_index) interlude_index_ = 0;
    const std::vector<Interlude> steps =
        planInterludes(context_.getProtocol(), getPlan(), trial_index, instructed_index_);
    for (; interlude_index_ < steps.size(); ++interlude_index_) {
      const Interlude& step = steps[interlude_index_];
      if (step.kind == Interlude::Kind::Recalibration) {
        ++interlude_index_;
        return State::Calibrate;
      }
      frame_loop_.getStatus().activity = step.kind == Interlude::Kind::Break ? "Break" : "Instructions";
      frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::FaultsAndOperator);
      context_.showInstructions(step.text);
    }
    instructed_index_ = trial_index;
    return State::Trial;
  }

  State runNextTrial() {
    if (instructed_index_ != getTrialIndex()) return State::Instructions;
    const PreparedTrial prepared = prepareTrial(context_, getPlan()[getTrialIndex()]);
    frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::FaultsAndOperator);
    std::optional<DriftCheck> drift = checkDrift(context_);
    if (!context_.needsValidation()) {
      drift.reset();  // A mouse pointer has no drift.
    } else if (!drift && !uncorrected_trials_.contains(getTrialIndex())) {
      return State::DriftFailed;
    }
    runTrial(context_, prepared, drift);
    return State::Instructions;
  }

  State handleDriftFailure() {
    if (!context_.is_interactive) {
      uncorrected_trials_.insert(getTrialIndex());
      return calibration_passed_ ? State::Calibrate : State::Trial;
    }
    frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::FaultsAndOperator);
    const ScreenContent screen = context_.makePromptScreen(std::format(
        "Gaze did not rest within {:g}° of the dot.\nC: calibrate again    Enter: try once more    Esc: stop",
        context_.getProtocol().max_drift_deg));
    frame_loop_.waitForInput(screen, {InputEvent::Kind::Continue});
    return State::Trial;
  }

  State waitWhilePaused() {
    frame_loop_.getStatus().activity = "Paused";
    const ScreenContent screen = context_.makePromptScreen("Paused.\nEnter: go on    C: calibrate again    Esc: stop");
    frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::Faults);
    const InputEvent input = frame_loop_.waitForInput(
        screen, {InputEvent::Kind::Continue, InputEvent::Kind::Pause, InputEvent::Kind::Recalibrate});
    return input.kind == InputEvent::Kind::Recalibrate ? State::Calibrate : State::Instructions;
  }

  State waitForFaultRecovery() {
    frame_loop_.getStatus().activity = "Waiting";
    ScreenContent screen = context_.makeBlankScreen();
    const double start_ms = frame_loop_.getTimeMs();
    while (const auto fault = frame_loop_.getFault()) {
      if (!context_.is_interactive && frame_loop_.getTimeMs() - start_ms > kNonInteractiveFaultTimeoutMs)
        throw Error("{}", *fault);
      screen.prompt = *fault + "\nThe run goes on once that is mended.    Esc: stop";
      frame_loop_.clearHistory();
      frame_loop_.presentFrame(screen);
    }
    return is_calibrated_ ? State::Validate : State::Calibrate;
  }

  State runClosing() {
    runClosingValidation(context_);
    frame_loop_.setInterruptPolicy(FrameLoop::InterruptPolicy::None);
    frame_loop_.getStatus().activity = "Finished";
    ScreenContent screen = context_.makeBlankScreen();
    screen.text = context_.getProtocol().getText(SubjectText::End);
    frame_loop_.presentFor(screen, kEndScreenMs);
    return State::Finished;
  }

  SessionContext& context_;
  FrameLoop& frame_loop_;
  bool is_calibrated_ = false;
  bool calibration_passed_ = false;
  std::optional<std::size_t> instructed_index_;  // The last trial whose interludes are complete.
  std::size_t interlude_trial_index_ = 0;
  std::size_t interlude_index_ = 0;           // The next of that trial's interludes.
  std::set<std::size_t> uncorrected_trials_;  // A non-interactive run presents these even if the drift check fails.
};

}  // namespace

bool runProtocol(SessionContext& context) {
  using State = ProtocolStateMachine::State;
  context.frame_loop.getStatus().started_trial_count = context.record.trials.size();
  context.frame_loop.getStatus().trial_count = context.record.header.plan.size();
  context.frame_loop.setSubjectKeys(collectSubjectKeys(context.record.header));
  ProtocolStateMachine state_machine(context);
  State state = State::Calibrate;
  while (state != State::Finished && state != State::Aborted) state = state_machine.runState(state);
  return state == State::Finished;
}

}  // namespace gazewright::experiment
