#include "experiment/runner/rig_check/rig_check.h"

#include <QTemporaryDir>
#include <memory>
#include <tuple>
#include <utility>

#include "core/storage/session_file.h"
#include "experiment/display/headless_display.h"
#include "experiment/runner/calibration_routine.h"
#include "experiment/runner/setup_routine.h"
#include "experiment/runner/source_registry.h"
#include "experiment/simulation/virtual_rig.h"

namespace gazewright::experiment {
namespace {

constexpr int kRigCheckBackgroundGrey = 128;
constexpr double kFixationSettlingMs = 1000;
constexpr double kLateSampleWaitMs = 300;

}  // namespace

RigCheck::RigCheck(RigCheckRequest request) : request_(std::move(request)) {
  requireOption(request_.duration_s >= 1 && request_.duration_s <= 600, "seconds", request_.duration_s,
                "must be from 1 to 600");
  const SessionSource source = parseGazeSource(request_.source);
  if (request_.is_headless && source.kind == SourceKind::Mouse)
    throw Error("the source \"mouse\" checks only the monitor, and so cannot run headless");
  request_.settings.screen.value().validate();
  request_.settings.camera.validate();
  record_.header = makeSessionHeader("rig-check", 1, source);
  record_.header.settings = request_.settings;
  record_.header.simulated = !source.isLiveEyeTracker();
  is_interactive_ = !request_.is_headless && source.isLiveEyeTracker();
  // Nobody can see the targets of a headless check.
  if (request_.is_headless && source.isLiveEyeTracker()) request_.should_calibrate = false;
}

// The calibration routine logs its attempts, so it gets a temporary session file. The frame loop does not write to it.
void RigCheck::calibrateSource(FrameLoop& frame_loop, RigMeasurements& measurements) {
  const QTemporaryDir directory;
  if (!directory.isValid())
    throw Error("cannot create a temporary directory: {}", directory.errorString().toStdString());
  SessionWriter writer(SessionFile::create(directory.path().toStdString(), record_));
  const Study study;
  SessionContext context{study, record_, writer, frame_loop, kRigCheckBackgroundGrey, is_interactive_};
  establishCalibration(context, CalibrationStart::Calibrate);
  measurements.warnings.append_range(context.warnings);
}

void RigCheck::measureFixation(FrameLoop& frame_loop, RigMeasurements& measurements) const {
  const ScreenGeometry& geometry = *request_.settings.screen;
  const Point centre_px = geometry.size_px.getCentre();
  const ScreenContent screen{.background_grey = kRigCheckBackgroundGrey, .target_px = centre_px};
  // A disconnection is a result here, so only an abort interrupts.
  frame_loop.setInterruptPolicy(FrameLoop::InterruptPolicy::None);
  RunStatus& status = frame_loop.getStatus();
  status.activity = "Measuring";
  frame_loop.presentFor(screen, kFixationSettlingMs);

  frame_loop.clearHistory();
  const std::size_t initial_dropped_count = status.source.dropped_count;
  MonitorMeasurements monitor{status.timing};
  double previous_frame_ms = frame_loop.getTimeMs();
  const Interval interval =
      frame_loop.presentFor(screen, 1000 * request_.duration_s, [&](const FrameLoop::Frame& frame) {
        monitor.frame_intervals_ms.push_back(frame.time_ms - std::exchange(previous_frame_ms, frame.time_ms));
        return false;
      });
  frame_loop.presentFor(screen, kLateSampleWaitMs);

  if (!request_.is_headless) measurements.monitor = std::move(monitor);
  if (record_.header.source.kind == SourceKind::Mouse) return;
  measurements.source = measureSource({interval, centre_px, frame_loop.getGazeHistory(), frame_loop.getEyeHistory(),
                                       status.source.dropped_count - initial_dropped_count},
                                      geometry);
  measurements.source->camera = status.source.locked_camera;
  if (frame_loop.takeMarks().contains(TrialMark::SourceLost))
    measurements.warnings.emplace_back("The source was disconnected during the check.");
}

std::optional<RigMeasurements> RigCheck::executeOnDisplay(Display& display, const RunObserver& observer) {
  const SessionSource source_spec = record_.header.source;
  const std::unique_ptr<tracker::GazeSource> source = openSessionSource(source_spec, record_, display, false);
  auto* const virtual_rig = dynamic_cast<VirtualRig*>(source.get());
  FrameLoop frame_loop(virtual_rig ? *virtual_rig : display, *source, observer);
  attachSource(frame_loop, *request_.settings.screen);
  RigMeasurements measurements;
  try {
    measurements.warnings = runRigSetup(frame_loop, source_spec.kind, kRigCheckBackgroundGrey, is_interactive_);
    if (request_.should_calibrate) calibrateSource(frame_loop, measurements);
    std::ignore = frame_loop.takeMarks();
    measureFixation(frame_loop, measurements);
  } catch (const Interruption& interruption) {
    if (interruption.cause == Interruption::Cause::Abort) return std::nullopt;
    throw Error("the calibration was interrupted. {}", frame_loop.getFault().value_or(""));
  }
  return measurements;
}

std::optional<RigMeasurements> RigCheck::executeHeadless(const RunObserver& observer) {
  PacedDisplay paced;
  SimulatedDisplay simulated;
  return executeOnDisplay(record_.header.source.isRealTime() ? static_cast<Display&>(paced) : simulated, observer);
}

}  // namespace gazewright::experiment
