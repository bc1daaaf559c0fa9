#include "experiment/runner/protocol.h"

#include <gmock/gmock.h>

#include <ranges>

#include "core/storage/study_loader.h"
#include "core/study/responses.h"
#include "experiment/display/refresh_timing.h"
#include "tests/experiment/runner/protocol_fixture.h"
#include "tests/support/file_size_limit.h"

namespace gazewright::experiment {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = InputEvent::Kind;

class RefreshRateTest : public ProtocolTest, public testing::WithParamInterface<double> {};

TEST_P(RefreshRateTest, RoundsDurationsToWholeFrames) {
  rig.refresh_ms = 1000 / GetParam();
  const TrialRecord trial = runSession().record.trials.at(1);
  EXPECT_TRUE(is_finished);
  EXPECT_EQ(trial.outcome, Outcome::Timeout);
  ASSERT_EQ(trial.presentations.size(), 3);
  for (const auto& [presentation, duration_ms] : std::views::zip(trial.presentations, std::array{1500, 300, 1000})) {
    EXPECT_NEAR(presentation.offset_ms.value() - presentation.onset_ms, duration_ms, rig.refresh_ms / 2 + 1e-6);
    EXPECT_EQ(presentation.late_frame_count, 0);
  }
}
INSTANTIATE_TEST_SUITE_P(ProtocolTest, RefreshRateTest, testing::Values(59.94, 75, 144));

TEST_F(ProtocolTest, CountsLateFrameWithoutExtendingPresentation) {
  scheduleAction("1a.png", 500, [&] { rig.now_ms += 2 * rig.refresh_ms; });
  const Presentation presentation = runSession().record.trials.at(0).presentations.at(0);
  EXPECT_EQ(presentation.late_frame_count, 1);
  EXPECT_NEAR(presentation.offset_ms.value() - presentation.onset_ms, 1500, 1e-6);
}

TEST_F(ProtocolTest, ClickOnChangeIsHitInImageCoordinates) {
  rig.gaze_px = kOnChangePx;
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 500, Kind::Press, kOnChangePx);
  const Session session = runSession();
  const TrialRecord& trial = session.record.trials.at(0);
  EXPECT_EQ(trial.outcome, Outcome::Hit);
  EXPECT_NEAR(trial.rt_ms.value(), 600, 1e-6);
  EXPECT_EQ(scoreResponse(loadStudyDesign(layout.root), session, 0).gaze_on_change, true);
  const Point expected_px{(1020.5 - 171) / 1.6 - 0.5, 384.5 / 1.6 - 0.5};
  EXPECT_NEAR(distance(trial.click_px.value(), expected_px), 0, 1e-9);
  EXPECT_NEAR(distance(session.viewings.at(0).fixations.back().position_px, expected_px), 0, 1);
}

TEST_F(ProtocolTest, MasksSceneOnFrameAfterPressAndStoresClickLatency) {
  std::optional<double> press_ms;
  std::optional<double> mask_onset_ms;
  int visible_scene_count = 0;
  rig.script = [&](const ScreenContent& screen, double /*elapsed_ms*/) {
    if (screen.mask && !mask_onset_ms) mask_onset_ms = rig.now_ms;
    visible_scene_count += press_ms && screen.image && screen.image->stimulus->getName() == "1b.png";
  };
  scheduleAction("1b.png", 600, [&] {
    press_ms = rig.now_ms;
    rig.postInput(Kind::Press);
  });
  scheduleAction("Click the place", 2000, Kind::Press, kOnChangePx);
  const Session session = runSession();
  EXPECT_EQ(visible_scene_count, 0);
  EXPECT_NEAR(mask_onset_ms.value() - press_ms.value(), rig.refresh_ms, 1e-6);
  EXPECT_NEAR(session.record.trials.at(0).click_latency_ms.value(), 2000 + rig.refresh_ms, 1e-6);
  EXPECT_FALSE(session.record.trials.at(1).click_latency_ms);
}

TEST_F(ProtocolTest, StoresOnsetsAndResponsesAsTimedMessages) {
  plan.resize(1);
  plan[0].variables = {{"load", "high"}};
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 500, Kind::Press, kOnChangePx);
  const SessionRecord record = runSession().record;
  const double onset_ms = record.trials.at(0).presentations.at(0).onset_ms;
  const auto matches_message = [&](MessageKind kind, const std::string& text, double elapsed_ms) {
    return testing::FieldsAre(testing::DoubleNear(onset_ms + elapsed_ms, 1e-6), text, kind);
  };
  using enum MessageKind;
  EXPECT_THAT(record.messages,
              ElementsAre(matches_message(Onset, "memorize", 0), matches_message(Onset, "distractor", 1500),
                          matches_message(Onset, "search", 1800), matches_message(Response, "press", 2400),
                          matches_message(Onset, "mask", 2400 + rig.refresh_ms),
                          matches_message(Response, "click", 2900 + rig.refresh_ms)));
  EXPECT_EQ(record.header.plan.at(0).variables.getValue("load"), "high");
}

TEST_F(ProtocolTest, StoresBothEyesOfBinocularSource) {
  rig.left_eye = {Point{670, 384}, 20};
  rig.right_eye = {Point{696, 384}, 22};
  const TrackerSample sample = SessionFile(runSession().path, SessionFile::Mode::Read).readSamples().back();
  EXPECT_EQ(sample[Eye::Left], rig.left_eye);
  EXPECT_EQ(sample[Eye::Right], rig.right_eye);
  EXPECT_EQ(sample[Eye::Mean].position, rig.gaze_px);
}

TEST_F(ProtocolTest, ScoresOffTargetClickAndIgnoresDoubleClick) {
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 100, Kind::Press, kOnChangePx);
  scheduleAction("Click the place", 900, Kind::Press, kOffChangePx);
  const Session session = runSession();
  EXPECT_EQ(session.record.trials.at(0).outcome, Outcome::WrongLocation);
  EXPECT_EQ(scoreResponse(loadStudyDesign(layout.root), session, 0).gaze_on_change, false);
}

TEST_F(ProtocolTest, RescoresClickAfterAoiEdit) {
  rig.gaze_px = kOffChangePx;
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 500, Kind::Press, kOffChangePx);
  const Session session = runSession();
  Study study = loadStudyDesign(layout.root);
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, Outcome::WrongLocation);
  std::vector<Aoi>& aois = study.stimuli.at("1b.png").aois;
  std::swap(aois.front().region, aois.back().region);
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, Outcome::Hit);
  EXPECT_EQ(scoreResponse(study, session, 0).gaze_on_change, true);
  aois.pop_back();
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, Outcome::WrongLocation);
  EXPECT_TRUE(lacksChangedAoi(study, plan[0], settings.protocol));
}

TEST_F(ProtocolTest, PressWithoutChangeIsFalseAlarm) {
  plan[0].change = Change::None;
  scheduleAction("1b.png", 600, Kind::Press);
  EXPECT_EQ(runSession().record.trials.at(0).outcome, Outcome::FalseAlarm);
}

TEST_F(ProtocolTest, PressIsNotHitWithoutLocateChange) {
  settings.protocol.locate_change = false;
  scheduleAction("1b.png", 600, Kind::Press, kOnChangePx);
  EXPECT_EQ(runSession().record.trials.at(0).outcome, Outcome::Responded);
}

TEST_F(ProtocolTest, IgnoresDelayedPressFromBeforeSceneB) {
  scheduleAction("grey.png", 100, Kind::Press);
  scheduleAction("1b.png", 0, [&] { rig.postInput({Kind::Press, rig.now_ms - 3}); });
  EXPECT_EQ(runSession().record.trials.at(0).outcome, Outcome::Timeout);
}

TEST_F(ProtocolTest, FreeViewingPresentsOnlySceneA) {
  settings.protocol.task = Task::FreeViewing;
  const Session session = runSession();
  EXPECT_THAT(getTrialStatuses(session), ElementsAre(TrialStatus::Complete, TrialStatus::Complete));
  EXPECT_EQ(session.viewings.size(), 2);
}

TEST_F(ProtocolTest, ExcludesPracticeTrials) {
  plan[0].practice = true;
  const Session session = runSession();
  EXPECT_EQ(session.viewings.front().exclusion.value().cause, Exclusion::Cause::Practice);
  EXPECT_FALSE(session.viewings.back().exclusion);
}

TEST_F(ProtocolTest, PausedTrialIsMarkedAndNotRepeated) {
  scheduleAction("1a.png", 300, Kind::Pause);
  scheduleAction("Paused", 5000, Kind::Continue);
  EXPECT_THAT(getTrialStatuses(runSession()), ElementsAre(TrialStatus::Paused, TrialStatus::Complete));
}

TEST_F(ProtocolTest, RecordsSkippedAndAbortedTrials) {
  scheduleAction("1a.png", 300, Kind::Skip);
  scheduleAction("2a.png", 300, Kind::Abort);
  EXPECT_THAT(getTrialStatuses(runSession()), ElementsAre(TrialStatus::Skipped, TrialStatus::Interrupted));
  EXPECT_FALSE(is_finished);
}

TEST_F(ProtocolTest, MarksTrialsOnFocusAndMonitorLoss) {
  scheduleAction("1a.png", 300, Kind::FocusLost);
  scheduleAction("2a.png", 300, [&] { rig.monitor_fault = "No monitor."; });
  scheduleAction("No monitor", 1000, [&] { rig.monitor_fault.reset(); });
  const Session session = runSession();
  EXPECT_THAT(session.record.trials.at(0).marks, ElementsAre(TrialMark::FocusLost));
  EXPECT_THAT(session.record.trials.at(1).marks, ElementsAre(TrialMark::MonitorLost));
  EXPECT_THAT(getTrialStatuses(session), ElementsAre(TrialStatus::Complete, TrialStatus::Paused));
}

TEST_F(ProtocolTest, RetainsMarksAfterPressAndClick) {
  scheduleAction("1a.png", 300, Kind::FocusLost);
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 500, Kind::Press, kOnChangePx);
  EXPECT_THAT(runSession().record.trials.at(0).marks, ElementsAre(TrialMark::FocusLost));
}

TEST_F(ProtocolTest, EyeLossRaisesAlarmAndExcludesViewing) {
  scheduleAction("1a.png", 300, [&] { rig.gaze_px.reset(); });
  scheduleAction("grey.png", 0, [&] { rig.gaze_px = kOffChangePx; });
  EXPECT_EQ(runSession().viewings.at(0).exclusion.value().cause, Exclusion::Cause::DataLoss);
  EXPECT_THAT(alarms, Contains("The eye is lost."));
}

TEST_F(ProtocolTest, RecordsBackwardTimestampAsLostSample) {
  scheduleAction("1a.png", 300, [&] { rig.clock_error_ms = -5000; });
  scheduleAction("1a.png", 400, [&] { rig.clock_error_ms = 0; });
  const Session session = runSession();
  const auto gaze = SessionFile(session.path, SessionFile::Mode::Read).readGaze();
  EXPECT_EQ(gaze.size(), std::lround(rig.now_ms / rig.refresh_ms));
  EXPECT_TRUE(std::ranges::is_sorted(gaze, {}, &GazeSample::time_ms));
  EXPECT_EQ(std::ranges::count(gaze, std::optional<Point>(), &GazeSample::position_px), 6);
  EXPECT_THAT(session.record.trials.at(0).marks, ElementsAre(TrialMark::BackwardTimestamp));
  EXPECT_THAT(alarms, Contains(HasSubstr("backward")));
}

TEST_F(ProtocolTest, FullDiskBlocksRunWithoutDataLoss) {
  std::optional<ScopedFileSizeLimit> full_disk;
  scheduleAction("Click the place", 0, [&] { full_disk.emplace(); });
  scheduleAction("1b.png", 600, Kind::Press);
  scheduleAction("Click the place", 500, Kind::Press, kOnChangePx);
  scheduleAction("cannot be written", 0, [&] { full_disk.reset(); });
  // The writer retries on the real clock.
  rig.script = [previous_script = rig.script](const ScreenContent& screen, double elapsed_ms) {
    previous_script(screen, elapsed_ms);
    if (!screen.prompt.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  const Session session = runSession();
  EXPECT_THAT(getTrialStatuses(session), ElementsAre(TrialStatus::Complete, TrialStatus::Complete));
  EXPECT_EQ(SessionFile(session.path, SessionFile::Mode::Read).readGaze().size(),
            std::lround(rig.now_ms / rig.refresh_ms));
  EXPECT_THAT(alarms, Contains(HasSubstr("Free some space")));
}

class ValidationTest : public ProtocolTest {
 protected:
  ValidationTest() { rig.requirement = tracker::GazeSource::SetupRequirement::Validation; }

  const double px_per_degree = settings.screen->getPxPerDegree();
};

TEST_F(ValidationTest, RecordsFailedAttemptAndIgnoresContinue) {
  rig.error_px = {3 * px_per_degree, 0};
  scheduleAction("Validation failed", 0, Kind::Continue);
  scheduleAction("Validation failed", 1000, [&] {
    rig.error_px = {};
    rig.postInput(Kind::Recalibrate);
  });
  scheduleAction("Validation passed", 0, Kind::Continue);
  const Session session = runSession();
  const auto& attempts = session.record.attempts;
  ASSERT_EQ(attempts.size(), 3);
  EXPECT_FALSE(attempts[0].is_accepted);
  // The last point is near the screen centre, where `px_per_degree` applies.
  EXPECT_NEAR(session.validations[0].targets.back().accuracy_deg.value(), 3, 0.02);
  EXPECT_TRUE(attempts[1].is_accepted);
  EXPECT_TRUE(attempts[2].is_final_validation);
}

TEST_F(ValidationTest, CorrectsSmallDriftAndRejectsLargeDrift) {
  rig.gaze_px = kOffChangePx;
  scheduleAction("Validation passed", 0, [&] {
    rig.error_px = {0, px_per_degree};
    rig.postInput(Kind::Continue);
  });
  scheduleAction("1b.png", 0, [&] { rig.error_px = {0, 2 * px_per_degree}; });
  scheduleAction("C: calibrate again", 0, Kind::Abort);
  const Session session = runSession();
  ASSERT_EQ(session.record.trials.size(), 1);
  EXPECT_NEAR(session.viewings.at(0).fixations.back().position_px.y, 384.5 / 1.6 - 0.5, 1);
}

TEST_F(ValidationTest, DisconnectPausesRunAndReconnectRevalidates) {
  rig.script = [&](const ScreenContent& screen, double /*elapsed_ms*/) {
    if (screen.validation) rig.postInput(Kind::Continue);
  };
  scheduleAction("1a.png", 300, [&] { rig.source_status = {.is_connected = false, .alarm = "The camera is busy."}; });
  scheduleAction("The camera is busy.", 60000, [&] { rig.source_status = {.is_connected = true}; });
  const Session session = runSession();
  EXPECT_THAT(getTrialStatuses(session), ElementsAre(TrialStatus::Paused, TrialStatus::Complete));
  EXPECT_EQ(session.record.attempts.size(), 3);
}

TEST(EstimateDisplayTiming, LocksOnlyIfSwapsMatchRefreshPeriod) {
  const DisplayTiming locked = estimateDisplayTiming(std::vector(40, 16.68), 1000.0 / 60);
  EXPECT_TRUE(locked.is_vsync_locked);
  EXPECT_EQ(locked.refresh_ms, 16.68);
  const DisplayTiming unlocked = estimateDisplayTiming(std::vector(40, 2.0), 10);
  EXPECT_FALSE(unlocked.is_vsync_locked);
  EXPECT_EQ(unlocked.refresh_ms, 10);
}

}  // namespace
}  // namespace gazewright::experiment
