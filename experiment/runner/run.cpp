#include "experiment/runner/run.h"

#include <cmath>
#include <format>

#include "core/base/text.h"
#include "core/storage/study_loader.h"
#include "core/storage/study_write_lock.h"
#include "experiment/design/design_validation.h"
#include "experiment/design/list_assignment.h"
#include "experiment/design/trial_order.h"
#include "experiment/display/headless_display.h"
#include "experiment/runner/device_outputs.h"
#include "experiment/runner/preflight.h"
#include "experiment/runner/prepared_trial.h"
#include "experiment/runner/protocol.h"
#include "experiment/runner/setup_routine.h"
#include "experiment/runner/source_registry.h"
#include "experiment/simulation/virtual_rig.h"

namespace gazewright::experiment {
namespace {

// The gap on the session clock between the parts of a resumed session.
constexpr double kResumeGapMs = 60'000;

bool isSimulated(const RunRequest& request) {
  return request.headless || !parseGazeSource(request.source).isLiveEyeTracker();
}

SessionSource parseRequestedSource(const RunRequest& request) {
  SessionSource source = parseGazeSource(request.source);
  if (request.effects.empty()) return source;
  if (source.kind != SourceKind::Virtual)
    throw Error("an effect requires the source \"virtual\", but the source is \"{}\"", request.source);
  source.argument = formatSimulatedEffects(request.effects);
  return source;
}

void requireResumable(const Path& file, const RunRequest& request) {
  const SessionRecord record = SessionFile(file, SessionFile::Mode::Read).readSessionRecord();
  const SessionHeader& header = record.header;
  if (!record.isResumable()) throw Error("{}: the session has no trials left", file.string());
  if (header.source.kind != parseGazeSource(request.source).kind || header.simulated != isSimulated(request)) {
    throw Error("{}: the session was started with the source {}{}; resume it with the same source and mode",
                file.string(), header.source.formatSpec(), header.simulated ? " (simulated)" : "");
  }
  if (const SessionSource source = parseRequestedSource(request);
      source.kind == SourceKind::Virtual && source.argument && source.argument != header.source.argument) {
    throw Error("{}: a resumed session keeps its effects, which are \"{}\"", file.string(),
                header.source.argument.value_or(""));
  }
  if (const Size size = header.settings.screen->size_px; request.screen && request.screen->size_px != size) {
    throw Error("{}: screen size is {} x {} pixels, expected the session's {} x {} pixels", file.string(),
                request.screen->size_px.width, request.screen->size_px.height, size.width, size.height);
  }
}

}  // namespace

std::string RunResult::formatSummary() const {
  if (session_path.empty()) return "The run was cancelled before anything was recorded.";
  const char* stop_description = remaining_trial_count > 0 ? "was stopped, and can be resumed," : "was stopped";
  return std::format("The run {} with {} of {} complete. {}", is_finished ? "ended" : stop_description,
                     complete_trial_count, formatCount(planned_trial_count, "trial"), joinText(warnings, " "));
}

void requireSessionState(const StudyLayout& study, const RunRequest& request) {
  if (request.resume) {
    requireResumable(requireSession(study, request.subject, request.sitting), request);
  } else if (const auto file = findSession(study, request.subject, request.sitting)) {
    throw Error("{}: subject {} is already recorded in sitting {}; resume it, or choose another subject or sitting",
                file->string(), request.subject, request.sitting);
  }
}

Run::Run(const RunRequest& request, const Progress& progress)
    : study_(loadStudyDesign(request.study)),
      requested_subject_(request.subject),
      source_(parseRequestedSource(request)),
      is_interactive_(!request.headless && source_.isRealTime()) {
  if (request.headless && source_.kind == SourceKind::Mouse)
    throw Error("the source \"mouse\" requires a window and cannot run headless");
  record_.header = makeSessionHeader(request.subject, request.sitting, source_);
  lock_ = std::make_unique<SessionLock>(study_.layout, request.subject, request.sitting);
  requireSessionState(study_.layout, request);
  request.resume ? resumeSession(request) : initializeSession(request);
  DeviceSettings& devices = record_.header.settings.devices;
  devices = request.devices.applyTo(devices, source_.isLiveEyeTracker());

  const SessionHeader& header = record_.header;
  const auto remaining_trials = std::span(header.plan).subspan(record_.trials.size());
  if (request.resume) requireValidTrials(study_, remaining_trials, header.settings.protocol);
  checkTrialMemory(study_, header, remaining_trials);
  checkDiskSpace(study_.layout, estimateSessionBytes(header.settings, source_, remaining_trials));
  background_grey_ = checkImages(study_, header.plan, header.settings.protocol, progress);
}

void Run::initializeSession(const RunRequest& request) {
  SessionHeader& header = record_.header;
  header.subject = SubjectIndex(study_.layout).resolveIdentity(request.subject).id;
  header.simulated = isSimulated(request);
  header.seed = request.seed.value_or(Random(request.sitting).fork(header.subject).generateBits() >> 32);
  header.settings = study_.settings;
  if (request.screen) header.settings.screen = request.screen;
  if (!header.settings.screen)
    throw Error("{}: a run needs the [screen] section", study_.layout.getSettingsPath().string());
  header.settings.screen->validate();
  validateViewingDistance(header.settings.screen->distance_mm,
                          study_.layout.getSettingsPath().string() + ": distance_mm");
  requireValidDesign(study_, study_.trials, header.settings.protocol);
  if (source_.kind == SourceKind::Virtual)
    validateSimulatedEffects(parseSimulatedEffects(source_.argument.value_or("")), study_);
  header.list = assignList(study_, header.subject, header.simulated);
  header.plan = makeTrialPlan(study_.trials, header.settings.protocol, header.seed, header.list);
}

void Run::resumeSession(const RunRequest& request) {
  session_path_ = requireSession(study_.layout, request.subject, request.sitting);
  const SessionFile file(session_path_, SessionFile::Mode::Read);
  record_ = file.readSessionRecord();
  addStimuli(study_, record_.header);
  double end_ms = 0;
  file.readSampleBlocks([&](std::span<const TrackerSample> samples) {
    if (!samples.empty()) end_ms = std::max(end_ms, samples.back().time_ms);
  });
  for (const Presentation& presentation : record_.getAllPresentations())
    end_ms = std::max(end_ms, presentation.onset_ms);
  start_ms_ = std::ceil(end_ms) + kResumeGapMs;
}

void Run::prepareSessionFile() {
  const StudyWriteLock write_lock(study_.layout);
  // The key is read under the lock, because another process may have recorded the subject's first sitting meanwhile.
  record_.header.subject_key = SubjectIndex(study_.layout).resolveIdentity(requested_subject_).key;
  if (session_path_.empty()) {
    session_path_ = SessionFile::create(study_.layout.getSessionsDirectory(), record_);
  } else {
    SessionFile::upgrade(session_path_, record_.header.subject_key);
  }
}

bool Run::runSetup(FrameLoop& frame_loop, RunResult& result) const {
  frame_loop.getStatus().trial_count = record_.header.plan.size();
  try {
    result.warnings =
        runRigSetup(frame_loop, source_.kind, background_grey_, is_interactive_ && source_.isLiveEyeTracker());
  } catch (const Interruption&) {
    return false;
  }
  return true;
}

RunResult Run::executeOnDisplay(Display& display, const RunObserver& observer) {
  const std::unique_ptr<tracker::GazeSource> source =
      openSessionSource(source_, record_, display, !session_path_.empty());
  DeviceOutputs outputs(record_.header, source_);
  auto* const rig = dynamic_cast<VirtualRig*>(source.get());
  FrameLoop frame_loop(rig ? *rig : display, *source, observer);
  attachSource(frame_loop, *record_.header.settings.screen);
  frame_loop.addOutput(outputs);
  RunResult result{.planned_trial_count = record_.header.plan.size()};
  if (!runSetup(frame_loop, result)) return result;

  prepareSessionFile();
  result.session_path = session_path_;
  {
    SessionWriter writer(session_path_);
    frame_loop.startRecording(writer, start_ms_);
    if (record_.header.settings.camera.record_video) {
      source->startVideoRecording(Path(session_path_).replace_extension(), frame_loop.getClockOffsetMs());
    }
    SessionContext context{study_, record_, writer, frame_loop, background_grey_, is_interactive_};
    result.is_finished = runProtocol(context);
    result.warnings.append_range(context.warnings);
    result.warnings.append_range(outputs.listWarnings());
    if (!writer.flushToDisk()) throw Error("{}", writer.getLastError().value_or("failed to sync the session file"));
  }
  result.remaining_trial_count = result.planned_trial_count - record_.trials.size();
  result.complete_trial_count = std::ranges::count(record_.trials, TrialStatus::Complete, &TrialRecord::status);
  if (rig)
    result.fixation_error_deg = computeFixationErrorDeg(loadSession(study_, session_path_),
                                                        rig->getGroundTruthFixations(), frame_loop.getClockOffsetMs());
  return result;
}

RunResult Run::executeHeadless(const RunObserver& observer) {
  PacedDisplay paced;
  SimulatedDisplay simulated;
  const bool is_real_time = source_.isRealTime() || record_.header.settings.devices.hasOutputs();
  return executeOnDisplay(is_real_time ? static_cast<Display&>(paced) : simulated, observer);
}

}  // namespace gazewright::experiment
