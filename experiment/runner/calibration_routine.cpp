#include "experiment/runner/calibration_routine.h"

#include <format>
#include <ranges>
#include <string>
#include <vector>

#include "experiment/runner/calibration_points.h"
#include "experiment/runner/tracker_calibrator.h"
#include "tracker/sources/eye_tracker.h"

namespace gazewright::experiment {
namespace {

constexpr double kSampleLatencyMs = 200;
constexpr int kMaxNonInteractiveAttempts = 2;

class CalibrationRoutine {
 public:
  explicit CalibrationRoutine(SessionContext& context)
      : context_(context),
        frame_loop_(context.frame_loop),
        layout_(makeCalibrationLayout(context.getProtocol().calibration_points)),
        tracker_calibrator_(context) {}

  // Has no effect on a source that is only validated.
  void calibrateAllPoints() {
    tracker::GazeSource& source = frame_loop_.getSource();
    if (source.getSetupRequirement() != tracker::GazeSource::SetupRequirement::Calibration &&
        !TrackerCalibrator::supportsSource(source)) {
      return;
    }
    if (tracker::EyeTracker* eye_tracker = source.getEyeTracker())
      eye_tracker->setRigGeometry(tracker::RigGeometry::fromScreen(context_.getScreenGeometry()));
    attempt_.head_movement.clear();
    frames_.clear();
    calibratePoints(layout_.order);
  }

  // Presents the points in `point_indices`, and fits the mapping to them and to all previously presented points.
  void calibratePoints(std::span<const std::size_t> point_indices) {
    frame_loop_.getStatus().activity = "Calibration";
    tracker::GazeSource& source = frame_loop_.getSource();
    if (TrackerCalibrator::supportsSource(source))
      return tracker_calibrator_.calibratePoints(attempt_, getLayoutPointsPx(), point_indices);
    source.fitCalibration({});
    attempt_.mapping.clear();
    attempt_.calibration.resize(layout_.points.size());
    frames_.resize(layout_.points.size() + attempt_.head_movement.size());
    frame_loop_.clearHistory();
    for (const std::size_t index : point_indices) attempt_.calibration[index] = presentTarget(layout_.points[index]);
    frame_loop_.presentFor(context_.makeBlankScreen(), kSampleLatencyMs);
    for (const std::size_t index : point_indices)
      frames_[index] = getHistoryFrames(attempt_.calibration[index], tracker::TargetKind::Fixation);
    attempt_.mapping = source.fitCalibration(frames_).value_or("");
    if (hasMapping() && attempt_.head_movement.empty() && source.getEyeTracker() &&
        context_.getProtocol().head_movement_ms > 0) {
      learnHeadCompensation();
    }
  }

  // Runs a validation and records it as a new, unaccepted attempt.
  Validation validateAndRecord(bool is_closing) {
    frame_loop_.getStatus().activity = is_closing ? "Closing validation" : "Validation";
    attempt_.is_final_validation = is_closing;
    attempt_.validation.clear();
    context_.record.attempts.emplace_back();
    saveAttempt();
    if (!hasMapping()) return {};
    frame_loop_.clearHistory();
    for (const Point screen_fraction : kValidationPoints) attempt_.validation.push_back(presentTarget(screen_fraction));
    saveAttempt();
    frame_loop_.presentFor(context_.makeBlankScreen(), kSampleLatencyMs);
    return computeValidation(attempt_.validation, frame_loop_.getGazeHistory(), context_.getScreenGeometry());
  }

  void acceptAttempt() {
    attempt_.is_accepted = true;
    saveAttempt();
  }

  [[nodiscard]] bool hasMapping() const { return !hasPoints() || !attempt_.mapping.empty(); }
  [[nodiscard]] bool hasPoints() const { return !attempt_.calibration.empty(); }
  // Returns the points that the operator can repeat, which are those with a digit key.
  [[nodiscard]] std::vector<Point> getRepeatablePointsPx() const {
    return attempt_.calibration | std::views::take(9) | std::views::transform(&TargetPresentation::position_px) |
           std::ranges::to<std::vector>();
  }

 private:
  void learnHeadCompensation() {
    frame_loop_.getStatus().activity = "Head movement";
    context_.showInstructions(context_.getProtocol().getText(SubjectText::HeadMovement));
    frame_loop_.clearHistory();
    for (const Point screen_fraction : kHeadMovementPoints) {
      ScreenContent screen = context_.makeTargetScreen(toScreenPx(screen_fraction));
      screen.requests_head_movement = true;
      const double duration_ms = context_.getProtocol().head_movement_ms / kHeadMovementPoints.size();
      attempt_.head_movement.push_back({*screen.target_px, frame_loop_.presentFor(screen, duration_ms)});
    }
    frame_loop_.presentFor(context_.makeBlankScreen(), kSampleLatencyMs);
    for (const TargetPresentation& target : attempt_.head_movement)
      frames_.push_back(getHistoryFrames(target, tracker::TargetKind::HeadMovement));
    attempt_.mapping = frame_loop_.getSource().fitCalibration(frames_).value_or("");
  }

  [[nodiscard]] tracker::TargetFrames getHistoryFrames(const TargetPresentation& target,
                                                       tracker::TargetKind kind) const {
    return getTargetFrames(target, kind, frame_loop_.getGazeHistory(), frame_loop_.getEyeHistory());
  }

  [[nodiscard]] Point toScreenPx(Point screen_fraction) const {
    const Size size = context_.getScreenGeometry().size_px;
    return {screen_fraction.x * (size.width - 1), screen_fraction.y * (size.height - 1)};
  }

  [[nodiscard]] std::vector<Point> getLayoutPointsPx() const {
    return layout_.points | std::views::transform([this](Point point) { return toScreenPx(point); }) |
           std::ranges::to<std::vector>();
  }

  TargetPresentation presentTarget(Point screen_fraction) {
    const Point position_px = toScreenPx(screen_fraction);
    return {position_px,
            frame_loop_.presentFor(context_.makeTargetScreen(position_px), context_.getProtocol().target_ms)};
  }

  void saveAttempt() {
    context_.record.attempts.back() = attempt_;
    context_.writer.add(encodeRecord(context_.record.attempts.size() - 1, attempt_));
  }

  SessionContext& context_;
  FrameLoop& frame_loop_;
  CalibrationLayout layout_;
  TrackerCalibrator tracker_calibrator_;
  CalibrationAttempt attempt_;
  std::vector<tracker::TargetFrames> frames_;  // Of the calibration points, then of the head-movement targets.
};

std::string formatValidationSummary(const Validation& validation, const ProtocolSettings& protocol) {
  if (validation.targets.empty()) return "Calibration failed: the eye was not steady on enough of the points.";
  if (!validation.getMaxErrorDeg()) return "Validation failed: there was no gaze at one or more of the points.";
  return std::format("Validation {}: the mean error is {:.2f}°, the worst {:.2f}° (limits {:g}° and {:g}°).",
                     validation.meetsThresholds(protocol) ? "passed" : "failed",
                     *validation.computeMean(&TargetQuality::accuracy_deg), *validation.getMaxErrorDeg(),
                     protocol.max_validation_error_deg, 2 * protocol.max_validation_error_deg);
}

InputEvent promptOperator(SessionContext& context, const CalibrationRoutine& routine, const Validation& validation) {
  using Kind = InputEvent::Kind;
  const bool has_passed = validation.meetsThresholds(context.getProtocol());
  ScreenContent screen = context.makeBlankScreen();
  screen.validation = validation;
  screen.calibration_points_px = routine.getRepeatablePointsPx();
  const std::size_t point_count = screen.calibration_points_px.size();
  screen.show_eye = validation.targets.empty();
  const char* accept_hint = has_passed ? "Enter: accept    " : "A: accept all the same    ";
  screen.prompt =
      std::format("{}\n{}C: repeat{}    Esc: stop", formatValidationSummary(validation, context.getProtocol()),
                  routine.hasMapping() ? accept_hint : "",
                  point_count > 0 ? std::format("    1 to {}: redo that point", point_count) : "");
  for (;;) {
    const InputEvent input =
        context.frame_loop.waitForInput(screen, {Kind::Continue, Kind::Override, Kind::Recalibrate, Kind::RedoPoint});
    if (input.kind == Kind::Recalibrate || (input.kind == Kind::RedoPoint && input.point_index < point_count) ||
        (input.kind == Kind::Continue && has_passed) || (input.kind == Kind::Override && routine.hasMapping())) {
      return input;
    }
  }
}

// A non-interactive run is a dry run, so it accepts a failed validation with a warning.
InputEvent decideNonInteractively(SessionContext& context, const CalibrationRoutine& routine,
                                  const Validation& validation, int attempt_count) {
  if (validation.meetsThresholds(context.getProtocol())) return {InputEvent::Kind::Continue};
  if (attempt_count < kMaxNonInteractiveAttempts) return {InputEvent::Kind::Recalibrate};
  if (!routine.hasMapping()) throw Error("{}", formatValidationSummary(validation, context.getProtocol()));
  context.warnings.insert(formatValidationSummary(validation, context.getProtocol()));
  return {InputEvent::Kind::Override};
}

}  // namespace

tracker::TargetFrames getTargetFrames(const TargetPresentation& target, tracker::TargetKind kind,
                                      std::span<const GazeSample> gaze, std::span<const FrameFeatures> frames) {
  const auto samples = sliceSamples(gaze, target.interval);
  const auto target_frames = frames.subspan(samples.data() - gaze.data(), samples.size());
  return {target.position_px, {target_frames.begin(), target_frames.end()}, kind};
}

bool establishCalibration(SessionContext& context, CalibrationStart start) {
  if (!context.needsValidation()) return true;
  context.frame_loop.setInterruptPolicy(FrameLoop::InterruptPolicy::Faults);
  context.frame_loop.getStatus().activity = "Calibration";
  context.showInstructions(context.getProtocol().getText(SubjectText::Calibration));

  CalibrationRoutine routine(context);
  InputEvent decision{start == CalibrationStart::Calibrate ? InputEvent::Kind::Recalibrate
                                                           : InputEvent::Kind::Continue};
  for (int attempt_count = 1;; ++attempt_count) {
    if (decision.kind == InputEvent::Kind::RedoPoint) routine.calibratePoints({&decision.point_index, 1});
    if (decision.kind == InputEvent::Kind::Recalibrate) routine.calibrateAllPoints();
    const Validation validation = routine.validateAndRecord(false);
    decision = context.is_interactive ? promptOperator(context, routine, validation)
                                      : decideNonInteractively(context, routine, validation, attempt_count);
    if (decision.kind == InputEvent::Kind::Continue || decision.kind == InputEvent::Kind::Override) {
      routine.acceptAttempt();
      return validation.meetsThresholds(context.getProtocol());
    }
  }
}

void runClosingValidation(SessionContext& context) {
  if (!context.needsValidation()) return;
  context.frame_loop.setInterruptPolicy(FrameLoop::InterruptPolicy::Faults);
  context.showInstructions(context.getProtocol().getText(SubjectText::ClosingValidation));
  CalibrationRoutine(context).validateAndRecord(true);
}

}  // namespace gazewright::experiment
