#include "experiment/simulation/simulated_effects.h"

#include <gmock/gmock.h>

#include <array>
#include <format>

#include "core/base/descriptive_statistics.h"
#include "core/storage/study_loader.h"
#include "core/study/responses.h"
#include "experiment/runner/run.h"
#include "experiment/simulation/response_planner.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {
namespace {

TEST(ParseSimulatedEffects, ReadsLevelsAndSlopes) {
  const SimulatedEffects effects =
      parseSimulatedEffects("load=high:rt_ms=200, set_size:rt_ms=25,load=high:accuracy=-0.2");
  const Trial trial{.variables = {{"load", "High"}, {"set_size", "8"}}};
  EXPECT_EQ(sumEffects(effects, EffectMeasure::ResponseTime, trial), 400);
  EXPECT_EQ(sumEffects(effects, EffectMeasure::Accuracy, trial), -0.2);
  EXPECT_EQ(sumEffects(effects, EffectMeasure::ResponseTime, {.variables = {{"load", "low"}}}), 0);
  EXPECT_EQ(parseSimulatedEffects(formatSimulatedEffects(effects)), effects);
  EXPECT_THAT(parseSimulatedEffects(""), testing::IsEmpty());
}

TEST(ParseSimulatedEffects, RejectsInvalidText) {
  EXPECT_ERROR(parseSimulatedEffects("load=high"), "expected VARIABLE=LEVEL:MEASURE=SIZE");
  EXPECT_ERROR(parseSimulatedEffects("load=high:speed=2"), "pupil_percent");
  EXPECT_ERROR(parseSimulatedEffects("load=high:accuracy=20"), "from -1 to 1");
  EXPECT_ERROR(parseSimulatedEffects("load=high:rt_ms=nan"), "must be a number");
}

TEST(ResponsePlanner, AccuracyFollowsEffect) {
  constexpr int kTrialCount = 4000;
  ResponsePlanner planner({}, Random(3), parseSimulatedEffects("load=high:accuracy=-0.25"));
  for (const auto& [level, expected_accuracy] : {std::pair("low", 0.8), std::pair("high", 0.55)}) {
    const PreparedScreen screen{{.response = ScreenResponse::Keys, .keys = {"y", "n"}, .correct = "n"},
                                {.variables = {{"load", level}}}};
    double correct_count = 0;
    for (int i = 0; i < kTrialCount; ++i)
      correct_count += planner.planScreen(screen, 0).response.value().key.name == "n" ? 1 : 0;
    EXPECT_NEAR(correct_count / kTrialCount, expected_accuracy, 0.025);
  }
}

class VirtualDesignTest : public testing::Test {
 protected:
  VirtualDesignTest() {
    StudySettings settings = readSettings(study);
    settings.protocol.task = Task::Custom;
    settings.protocol.screens = {
        {.name = ScreenName("fixation"), .duration_ms = "2000", .cross = "true", .until_gaze = GazeWaitSpec{}},
        {.name = ScreenName("probe"), .image = "$scene_b", .keys = {"y", "n"}, .correct = "y", .target = "right"},
        {.name = ScreenName("confidence"), .rating = "5"}};
    writeSettings(study, settings);
    std::vector<Trial> trials = readTrials(study);
    for (Trial& trial : trials) trial.variables["load"] = trial.number % 2 == 0 ? "high" : "low";
    writeTrialList(study.getTrialsPath(), trials);
  }

  TemporaryDirectory temporary_directory;
  StudyLayout study = writeShortStudy(temporary_directory / "study", {.trial_count = 12});
  RunRequest request{.study = study.root, .subject = "v1", .source = "virtual", .headless = true};
};

// The eye is rendered and tracked, so the dwell times and pupil sizes have passed through the whole program.
TEST_F(VirtualDesignTest, RecordingHasKnownEffects) {
  request.effects = parseSimulatedEffects(
      "load=high:rt_ms=600,load=low:accuracy=0.2,load=high:accuracy=-0.8,load=high:dwell_ms=300,load=high:pupil_"
      "percent=20");
  EXPECT_EQ(experiment::Run(request).executeHeadless().complete_trial_count, 12);
  const Study loaded = loadStudy(study.root);
  const Session& session = loaded.sessions.at(0);
  EXPECT_EQ(session.record.header.source.argument, formatSimulatedEffects(request.effects));
  struct Cell {
    RunningStatistics rt_ms, accuracy, dwell_ms, pupil_size;
  };
  std::array<Cell, 2> cells;
  for (std::size_t index = 0; index < session.record.trials.size(); ++index) {
    Cell& cell = cells[session.record.header.plan[index].variables.getValue("load") == "high" ? 1 : 0];
    const Response response = scoreResponse(loaded, session, index);
    EXPECT_TRUE(response.rating);
    EXPECT_TRUE(session.record.trials[index].presentations.at(0).gaze_reached_ms);
    cell.rt_ms.add(response.score.response.value().rt_ms);
    cell.accuracy.add(response.score.is_correct.value() ? 1 : 0);
    const Viewing& viewing = *session.findViewing(index, ScreenName("probe"));
    const Region& target = loaded.stimuli.at(session.getPresentation(viewing).image).aois.at(2).region;
    double dwell_ms = 0;
    for (const Fixation& fixation : viewing.fixations) {
      if (contains(target, fixation.position_px)) dwell_ms += fixation.duration_ms.value();
      if (fixation.onset_ms > 600) cell.pupil_size.add(fixation.pupil_px);
    }
    cell.dwell_ms.add(dwell_ms);
  }
  const auto compute_difference = [&](RunningStatistics Cell::* measure) {
    return (cells[1].*measure).getMean().value() - (cells[0].*measure).getMean().value();
  };
  // With 6 trials per cell, the standard errors are about 105 ms, 40 ms and 0.03.
  EXPECT_NEAR(compute_difference(&Cell::rt_ms), 600, 250);
  EXPECT_EQ(compute_difference(&Cell::accuracy), -1);
  EXPECT_NEAR(compute_difference(&Cell::dwell_ms), 300, 110);
  EXPECT_NEAR(compute_difference(&Cell::pupil_size) / cells[0].pupil_size.getMean().value(), 0.2, 0.08);
}

TEST_F(VirtualDesignTest, RejectsEffectThatCannotApply) {
  request.effects = parseSimulatedEffects("load=heavy:rt_ms=200");
  EXPECT_ERROR(experiment::Run(request), R"(has "heavy" in the column "load")");
  request.source = "video:eye.mp4";
  EXPECT_ERROR(experiment::Run(request), "an effect requires the source \"virtual\"");
}

}  // namespace
}  // namespace gazewright::experiment
