#include "experiment/runner/run.h"

#include <gmock/gmock.h>

#include <format>

#include "core/base/random.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "experiment/design/custom_trials.h"
#include "experiment/design/new_study.h"
#include "experiment/design/trial_order.h"
#include "experiment/runner/preflight.h"
#include "experiment/runner/recalibration.h"
#include "tests/experiment/scripted_rig.h"
#include "tests/support/crash.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {
namespace {

using ExperimentRun = gazewright::experiment::Run;  // testing::Test has a member named Run.

SessionRecord readSessionRecord(const StudyLayout& study, const std::string& subject) {
  return SessionFile(requireSession(study, subject, 1), SessionFile::Mode::Read).readSessionRecord();
}

TEST(CrashRecovery, RetainsCompletedTrialsAndResumesInOrder) {
  const TemporaryDirectory temporary_directory;
  const StudyLayout study = writeCrashTestStudy(temporary_directory / "study");
  Random random(9);
  for (int i = 0; i < 200; ++i) {
    const int frame = 2 + static_cast<int>(random.sampleIndex(kCrashTestMinFrames - 1));
    SCOPED_TRACE(frame);
    const std::string subject = std::format("s{}", i);
    const CrashState crash_state = runUntilCrash(study, subject, frame);
    const SessionRecord recovered = readSessionRecord(study, subject);
    ASSERT_GE(recovered.trials.size(), crash_state.presented_scene_count);
    for (std::size_t n = 0; n < crash_state.finished_trial_count; ++n)
      EXPECT_EQ(recovered.trials[n].status, TrialStatus::Complete);

    std::vector<std::string> presented_images;
    ScriptedRig rig;
    rig.script = [&](const ScreenContent& screen, double elapsed_ms) {
      if (screen.image && screen.trial_screen->spec.name == kMemorizeScreen && elapsed_ms == 0) {
        presented_images.push_back(screen.image->stimulus->getName());
      }
    };
    const auto remaining_trials = std::span(recovered.header.plan).subspan(recovered.trials.size());
    if (!remaining_trials.empty())
      ExperimentRun({.study = study.root, .subject = subject, .source = "mouse", .resume = true}).executeOnDisplay(rig);
    EXPECT_TRUE(std::ranges::equal(presented_images, remaining_trials, {}, {}, &Trial::scene_a));

    const Session session = loadStudy(study.root).sessions.at(0);
    ASSERT_EQ(session.record.trials.size(), 4);
    for (std::size_t n = 0; n < recovered.trials.size(); ++n)
      EXPECT_EQ(session.record.trials[n].status, recovered.trials[n].status);
    for (const Viewing& viewing : session.viewings) {
      const bool is_complete = session.getTrial(viewing).status == TrialStatus::Complete;
      EXPECT_EQ(viewing.formatExclusion() == "interrupted", !is_complete);
      EXPECT_TRUE(viewing.trial_index >= crash_state.finished_trial_count || viewing.data_loss == 0);
    }
    std::filesystem::remove_all(study.getSessionsDirectory());
  }
}

class RunTest : public testing::Test {
 protected:
  [[nodiscard]] RunResult abortDuringNextTrial() const {
    ScriptedRig rig;
    rig.script = [&](const ScreenContent& screen, double /*elapsed_ms*/) {
      if (screen.image) rig.postInput(InputEvent::Kind::Abort);
    };
    return ExperimentRun(request).executeOnDisplay(rig);
  }

  TemporaryDirectory temporary_directory;
  StudyLayout study = writeShortStudy(temporary_directory / "study");
  RunRequest request{.study = study.root, .subject = "s1", .source = "virtual", .headless = true};
};

TEST_F(RunTest, SessionLockRejectsSecondProcess) {
  const ExperimentRun first(request);
  const ProgramResult second = runProgram({"run", study.root, "--subject", "s1", "--source", "virtual", "--headless"});
  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.err, testing::HasSubstr("another program is recording subject s1"));
}

TEST_F(RunTest, ResumedRunRecalibrates) {
  EXPECT_FALSE(abortDuringNextTrial().is_finished);
  request.resume = true;
  EXPECT_EQ(ExperimentRun(request).executeHeadless().complete_trial_count, 1);
  const SessionRecord record = readSessionRecord(study, "s1");
  EXPECT_EQ(
      std::ranges::count_if(record.attempts, [](const auto& a) { return a.is_accepted && a.calibration.size() == 9; }),
      2);
  EXPECT_ERROR(ExperimentRun(request), "no trials left");
}

TEST_F(RunTest, SummaryReportsResumableOnlyIfTrialsRemain) {
  request = {.study = study.root, .subject = "s1", .source = "mouse"};
  EXPECT_THAT(abortDuringNextTrial().formatSummary(), testing::HasSubstr("can be resumed"));
  request.resume = true;
  EXPECT_THAT(abortDuringNextTrial().formatSummary(), testing::HasSubstr("was stopped with 0 of 2 trials"));
}

TEST_F(RunTest, RecalibratesFromRawFeatures) {
  const Path file = ExperimentRun(request).executeHeadless().session_path;
  // Append a lost sample with valid eye features, as recorded for a backward timestamp.
  const std::vector<GazeSample> gaze = SessionFile(file, SessionFile::Mode::Read).readGaze();
  const auto valid_sample =
      std::ranges::find_if(gaze, [](const GazeSample& sample) { return sample.position_px.has_value(); });
  const FrameFeatures eye =
      SessionFile(file, SessionFile::Mode::Read).readEyeFeatures().at(valid_sample - gaze.begin());
  SessionWriter(file).add(GazeSample{gaze.back().time_ms}, eye);
  const std::string hash = computeFileHash(file);
  const Study before = loadStudy(study.root);
  recalibrateSession(before, before.sessions.at(0), {{3}, "blinked at point 3"});
  const Session after = loadStudy(study.root).sessions.at(0);
  EXPECT_EQ(after.correction_reason, "blinked at point 3");
  EXPECT_NE(after.viewings.at(0).fixations, before.sessions[0].viewings.at(0).fixations);
  EXPECT_LT(after.validations.at(0).computeMean(&TargetQuality::accuracy_deg).value(), 0.5);
  EXPECT_FALSE(loadGaze(before, after).back().position_px);
  EXPECT_EQ(computeFileHash(file), hash);
  EXPECT_ERROR(recalibrateSession(before, before.sessions[0], {{1, 2, 3, 4, 5, 6, 7, 8}, "x"}), "too few");
}

TEST_F(RunTest, RejectsSourceWithoutArgument) {
  for (const auto& [spec, syntax] : {std::pair("video:", "video:FILE"), {"opengaze", "opengaze:HOST:PORT"}}) {
    request.source = spec;
    EXPECT_ERROR(ExperimentRun(request).executeHeadless(), std::format("must be given as {}", syntax));
  }
}

TEST_F(RunTest, PreflightRejectsInvalidStudy) {
  EXPECT_ERROR(checkDiskSpace(study, std::uintmax_t{1} << 62), "MB free");
  std::filesystem::remove(getAoiFilePath(study.getStimuliDirectory() / "2b.png"));
  EXPECT_ERROR(ExperimentRun(request), "2b.png has no AOI named \"right\"");
  writeImage(study.getStimuliDirectory() / "2b.png",
             readImage(study.getStimuliDirectory() / "2a.png").scaled(100, 100));
  EXPECT_ERROR(ExperimentRun(request), "differ in size");
}

TEST_F(RunTest, CustomPairGetsAoiAroundDifference) {
  for (const char* name : {"1a.png", "1b.png"})
    std::filesystem::copy_file(study.getStimuliDirectory() / name, temporary_directory / name);
  const StudyLayout custom_study{temporary_directory / "custom"};
  writeSettings(custom_study, {});
  const Trial trial = addCustomImages(
      custom_study, {temporary_directory / "1a.png", {}, temporary_directory / "1b.png", Change::Colour});
  EXPECT_EQ(readImage(custom_study.getStimuliDirectory() / trial.distractor).pixelColor(5, 5), QColor(128, 128, 128));
  const Aoi aoi = readStimulus(custom_study.getStimuliDirectory() / trial.scene_b).aois.at(0);
  EXPECT_EQ(aoi.name, trial.changed_object);
  const Region expected_region = readStimulus(study.getStimuliDirectory() / "1b.png").aois.at(2).region;
  EXPECT_NEAR(distance(computeCentroid(aoi.region), computeCentroid(expected_region)), 0, 1);
  EXPECT_NEAR(computeArea(aoi.region) / computeArea(expected_region), 1, 0.1);
}

TEST_F(RunTest, RunsFreeViewingStudyOfCustomImages) {
  request.study = temporary_directory / "custom";
  createFreeViewingStudy(request.study, {},
                         std::array{study.getStimuliDirectory() / "1a.png", study.getStimuliDirectory() / "2a.png"});
  EXPECT_THAT(readSettings({request.study}).protocol.instructions, testing::Not(testing::HasSubstr("changed")));
  EXPECT_EQ(ExperimentRun(request).executeHeadless().complete_trial_count, 2);
}

TEST(TrialPlan, OrdersPracticeFirstAndShufflesBySeed) {
  std::vector<Trial> trials(20);
  for (int i = 0; i < 20; ++i) trials[i] = {.number = i + 1, .practice = i == 7};
  const std::vector<Trial> plan = makeTrialPlan(trials, {}, 1);
  EXPECT_EQ(plan[0].number, 8);
  EXPECT_TRUE(std::ranges::is_permutation(plan, trials));
  EXPECT_EQ(makeTrialPlan(trials, {}, 1), plan);
  EXPECT_NE(makeTrialPlan(trials, {}, 2), plan);
}

}  // namespace
}  // namespace gazewright::experiment
