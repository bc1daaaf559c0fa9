// Whole runs against simulated trackers and a simulated trigger box. These run in real time.

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "core/storage/session_file.h"
#include "experiment/runner/device_outputs.h"
#include "experiment/runner/run.h"
#include "tests/devices/lsl_namespace.h"
#include "tests/devices/simulated_tracker.h"
#include "tests/devices/simulated_trigger_box.h"
#include "tests/support/short_study.h"
#include "tests/tracker/sources/source_reader.h"

namespace gazewright::experiment {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Point kSceneGazePx{400, 250};

// The tracker has a calibration error of 60 px and 5%, a drifting clock and bursts.
SimulatedTrackerOptions makeFaultyTrackerOptions(SourceKind kind) {
  return {.kind = kind, .clock_offset_ms = 8e6, .drift_ppm = 300, .burst_ms = 80, .offset_px = {48, -36}, .gain = 1.05};
}

struct DeviceRunTest : testing::Test {
  TemporaryDirectory directory;
  ShortStudyOptions study_options;
  RunRequest request{.study = directory / "study", .subject = "s1", .headless = true};
  RunResult result;
  std::set<std::string> alarms;
  std::size_t max_overlay_count = 0;

  DeviceRunTest() {
    study_options.trial_count = 3;
    study_options.image_px = study_options.settings.screen->size_px;
    ProtocolSettings& protocol = study_options.settings.protocol;
    protocol.task = Task::FreeViewing;
    protocol.memorize_ms = 1000;
    protocol.calibration_points = 5;
    protocol.shuffle = false;
  }

  // The subject looks at each target, and at kSceneGazePx of each scene. `on_scene` receives the number of each trial.
  void runSubject(SimulatedTracker& simulated, const std::function<void(std::size_t)>& on_scene) {
    writeShortStudy(request.study, study_options);
    request.source = simulated.getSourceSpec();
    std::size_t scene_count = 0;
    result = experiment::Run(request).executeHeadless([&](const RunStatus& status) {
      simulated.setGaze(status.screen.target_px.value_or(kSceneGazePx));
      alarms.insert(status.alarm);
      max_overlay_count = std::max(max_overlay_count, status.screen.overlays.size());
      if (status.screen.image && std::exchange(scene_count, status.started_trial_count) != status.started_trial_count)
        on_scene(scene_count);
    });
    ASSERT_TRUE(result.is_finished);
  }

  // The tracker is silent for 700 ms of the first trial, and restarts in the second.
  void runWithSilenceAndRestart(SimulatedTracker& simulated) {
    runSubject(simulated, [&](std::size_t trial_number) {
      if (trial_number == 1) simulated.startSilence(700);
      if (trial_number == 2) simulated.restartServer(1500);
    });
  }

  [[nodiscard]] Session loadRecordedSession() const { return loadStudy(request.study).sessions.at(0); }
  [[nodiscard]] std::vector<TrackerSample> readStoredSamples() const {
    return SessionFile(result.session_path, SessionFile::Mode::Read).readSamples();
  }

  // Returns the first valid stored sample of the second half of the last trial.
  [[nodiscard]] TrackerSample findStoredSceneSample() const {
    const double time_ms = loadRecordedSession().record.trials.back().presentations.at(0).onset_ms + 500;
    for (const TrackerSample& sample : readStoredSamples()) {
      if (sample.time_ms > time_ms && sample.getEye(Eye::Mean).position) return sample;
    }
    return {};
  }

  void expectAccurateAnalysis() const {
    const Session session = loadRecordedSession();
    EXPECT_LT(session.validations.front().getMaxErrorDeg().value(), 0.2);
    EXPECT_LT(session.validations.back().getMaxErrorDeg().value(), 0.2);
    const Fixation fixation = std::ranges::max(session.viewings.back().fixations, {}, &Fixation::duration_ms);
    EXPECT_LT(distance(fixation.position_px, kSceneGazePx), 4);
  }

  // Without drift tracking, the offsets would span 7 ms; with arrival times, 80 ms.
  void expectContinuousClock() const {
    const std::vector<TrackerSample> samples = readStoredSamples();
    EXPECT_EQ(std::ranges::adjacent_find(samples, std::greater_equal(), &TrackerSample::time_ms), samples.end());
    std::vector<double> offsets_ms;
    for (const TrackerSample& sample : samples) {
      if (const auto serial_number = sample[Eye::Right].pupil_size)
        offsets_ms.push_back(sample.time_ms - 4 * *serial_number);
    }
    EXPECT_LT(computeQuantile(offsets_ms, 0.95) - computeQuantile(offsets_ms, 0.05), 3);
    // The silence and the restart are stored as lost samples at 250 Hz.
    EXPECT_GT(samples.size() - offsets_ms.size(), 500);
    EXPECT_NEAR(static_cast<double>(samples.size()), (samples.back().time_ms - samples.front().time_ms) / 4, 25);
  }

  void expectFaultsRecorded(const char* idle_remedy) const {
    EXPECT_THAT(alarms, testing::Contains(HasSubstr(idle_remedy)));
    EXPECT_THAT(alarms, testing::Contains(HasSubstr("is disconnected")));
    const Session session = loadRecordedSession();
    EXPECT_THAT(session.record.trials.at(0).marks, testing::Contains(TrialMark::SourceAlarm));
    EXPECT_EQ(session.record.trials.at(2).status, TrialStatus::Complete);
    EXPECT_GE(session.record.attempts.size(), 3);  // With the validation after the restart, and the closing one.
    expectContinuousClock();
    expectAccurateAnalysis();
  }
};

// The stored gaze is kSceneGazePx with the calibration error: 5% from the centre (682.5, 383.5), and then the offset.
constexpr Point kUncorrectedSceneGazePx{433.875, 207.325};

TEST_F(DeviceRunTest, LslTrackerIsCorrectedAndSurvivesFaults) {
  CONTINUE_IN_LSL_NAMESPACE();
  SimulatedTracker simulated(makeFaultyTrackerOptions(SourceKind::Lsl));
  request.devices = {.markers = "lsl", .gaze_outlet = "Copy"};
  runWithSilenceAndRestart(simulated);
  expectFaultsRecorded("Check its LSL program");
  const TrackerSample stored = findStoredSceneSample();
  EXPECT_LT(distance(stored[Eye::Left].position.value(), kUncorrectedSceneGazePx - Point{4, 0}), 3);
  EXPECT_LT(distance(stored[Eye::Right].position.value(), kUncorrectedSceneGazePx + Point{4, 0}), 3);
  EXPECT_EQ(loadRecordedSession().record.header.pupil_unit, PupilUnit::Millimetres);
  EXPECT_THAT(result.warnings, testing::Contains("3 of 3 markers to lsl had no receiver."));
}

TEST_F(DeviceRunTest, PupilCoreIsCorrectedAndSurvivesFaults) {
  SimulatedTracker simulated(makeFaultyTrackerOptions(SourceKind::PupilCore));
  request.devices.markers = "pupil-core";
  runWithSilenceAndRestart(simulated);
  expectFaultsRecorded("two of the screen's tags");
  EXPECT_EQ(max_overlay_count, 4);
  EXPECT_LT(distance(findStoredSceneSample()[Eye::Mean].position.value(), kUncorrectedSceneGazePx), 3);
  const std::vector<ReceivedAnnotation> annotations = simulated.getAnnotations();
  ASSERT_GE(annotations.size(), 2);  // The restart can discard that of the second trial.
  EXPECT_EQ(annotations.back().label, "onset/memorize/code=1/trial=3");
  const std::vector<TrialRecord> trials = loadRecordedSession().record.trials;
  EXPECT_NEAR(annotations.back().time_ms - annotations[0].time_ms,
              trials[2].presentations[0].onset_ms - trials[0].presentations[0].onset_ms, 3);
}

TEST_F(DeviceRunTest, GazepointIsCalibratedOnOurScreenAndSurvivesFaults) {
  SimulatedTracker simulated(makeFaultyTrackerOptions(SourceKind::OpenGaze));
  runWithSilenceAndRestart(simulated);
  expectFaultsRecorded("Check Gazepoint Control");
  const SessionRecord record = loadRecordedSession().record;
  EXPECT_THAT(record.attempts.front().mapping, HasSubstr("Gazepoint's calibration"));
  EXPECT_TRUE(record.getCorrections().empty());
  EXPECT_LT(distance(findStoredSceneSample()[Eye::Left].position.value(), kSceneGazePx - Point{4, 0}), 3);
}

TEST_F(DeviceRunTest, RefusedCalibrationGivesCorrectionAndTriggerBoxSurvivesUnplugging) {
  SimulatedTrackerOptions options = makeFaultyTrackerOptions(SourceKind::OpenGaze);
  options.accepts_calibration = false;
  SimulatedTracker simulated(options);
  SimulatedTriggerBox box;
  study_options.trial_count = 2;
  study_options.settings.devices.markers = "serial:" + box.getPort();
  runSubject(simulated, [&](std::size_t trial_number) {
    if (trial_number != 1) return;
    box.unplug();
    box.plugIn();
  });
  expectAccurateAnalysis();
  EXPECT_THAT(result.warnings, testing::Contains(HasSubstr("a correction was fitted instead")));
  EXPECT_THAT(alarms, testing::Contains(HasSubstr("The marker output serial is disconnected")));
  // Each connection starts with a reset. The box may be unplugged before the reset of the first pulse.
  EXPECT_THAT(box.getReceivedBytes(), testing::AnyOf("\0\x01\0\0\x01\0"s, "\0\x01\0\x01\0"s));
  std::vector<TimedMessage> markers = loadRecordedSession().record.messages;
  std::erase_if(markers, [](const TimedMessage& message) { return message.kind != MessageKind::Marker; });
  ASSERT_EQ(markers.size(), 2);
  EXPECT_THAT(markers[1].text,
              testing::StartsWith("onset/memorize/code=1/trial=2 output=serial status=sent delay_ms="));
  EXPECT_NEAR(markers[1].time_ms, loadRecordedSession().record.trials[1].presentations[0].onset_ms, 1e-6);
}

TEST_F(DeviceRunTest, MissingTriggerBoxStopsRunBeforeItBegins) {
  const StudyLayout study = writeShortStudy(request.study, study_options);
  const ProgramResult output = runProgram({"run", request.study, "--subject", "s1", "--source", "virtual", "--headless",
                                           "--markers", "serial:" + (directory / "absent").string()});
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.err, HasSubstr("plug the trigger box in"));
  EXPECT_TRUE(listSessionFiles(study.getSessionsDirectory()).empty());
}

TEST(DeviceOutputs, SendsDesignCodesOrDefaults) {
  const SimulatedTriggerBox box;
  SessionHeader header;
  header.settings.devices.markers = "biosemi:" + box.getPort();
  DeviceOutputs outputs(header, {});
  outputs.sendEvent({MessageKind::Onset, 0, 7, 2, "search"});
  outputs.sendEvent({MessageKind::Onset, 0, 7, 3, "mask", 20});
  outputs.sendEvent({MessageKind::Response, 5, 7, 2, "f"});
  outputs.sendEvent({MessageKind::Response, 9, 7, 3, "click", 21});
  ASSERT_TRUE(tracker::waitUntil([&] { return box.getReceivedBytes().size() == 4; }));
  EXPECT_THAT(box.getReceivedBytes(), ElementsAre(3, 20, 103, 21));
  const std::vector<TimedMessage> messages = outputs.takeMessages();
  ASSERT_EQ(messages.size(), 4);
  EXPECT_THAT(messages[2],
              testing::FieldsAre(5, testing::StartsWith("response/search/value=f/code=103/trial=7 output=biosemi"),
                                 MessageKind::Marker));
  EXPECT_THAT(outputs.listWarnings(), ElementsAre(HasSubstr("4 of 4 markers to biosemi were more than 1 ms late")));
}

}  // namespace
}  // namespace gazewright::experiment
