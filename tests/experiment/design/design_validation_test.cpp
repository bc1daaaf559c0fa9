#include "experiment/design/design_validation.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "experiment/design/design_summary.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {
namespace {

class DesignValidation : public testing::Test {
 protected:
  // `screen_toml` starts at line 6 of study.toml.
  void validateDesign(const std::string& screen_toml, const std::string& trials_csv) const {
    writeAtomically(layout.getSettingsPath(),
                    "format_version = 2\n[protocol]\ntask = \"custom\"\n[[screens]]\nname = \"probe\"\n" + screen_toml);
    writeAtomically(layout.getTrialsPath(), trials_csv);
    const Study study = loadStudyDesign(layout.root);
    requireValidDesign(study, study.trials, study.settings.protocol);
  }

  TemporaryDirectory directory;
  StudyLayout layout = writeShortStudy(directory / "study", {.trial_count = 1, .image_px = {60, 40}});
};

TEST_F(DesignValidation, NamesFileScreenTrialAndColumn) {
  const std::string click = "image = \"$picture\"\nmouse = \"click\"\ncorrect = \"$object\"";
  EXPECT_NO_THROW(validateDesign(click, "trial,picture,object\n1,1a.png,left\n"));
  EXPECT_ERROR(validateDesign(click, "trial,picture,object\n1,1a.png,left\n2,2a.png,left\n"),
               R"(trials.csv, screen "probe", trial 2, column "picture": the image 2a.png is missing)");
  EXPECT_ERROR(validateDesign(click, "trial,picture,object\n5,1a.png,cup\n"),
               R"(trial 5, column "object": correct is "cup", but 1a.png has no AOI of that name)");
  EXPECT_ERROR(validateDesign(click, "trial,picture\n1,1a.png\n"), R"(column "object": correct refers to a column)");
  EXPECT_ERROR(validateDesign("cross = true\nduration_ms = -5", "trial\n1\n"),
               R"(study.toml, line 7, screen "probe": duration_ms is "-5")");
  EXPECT_ERROR(validateDesign("duration_ms = 5", "trial\n"), "trials.csv: there are no trials to run");
  EXPECT_ERROR(validateDesign("duration_ms = 5\n[[blocks]]\nname = \"mian\"", "trial,block\n1,main\n"),
               R"(the block "mian" of [[blocks]] has no trials)");
}

TEST_F(DesignValidation, RejectsAnswerFromMissingBuiltinColumn) {
  const std::string screen = "image = \"1a.png\"\nduration_ms = 500\n";
  const std::string click = screen + "mouse = \"click\"\ncorrect = \"$changed_object\"";
  const std::string press = screen + "mouse = \"press\"\ncorrect = \"$change\"";
  EXPECT_ERROR(validateDesign(click, "trial,object\n1,left\n"),
               R"(column "changed_object": correct refers to a column that is missing)");
  EXPECT_ERROR(validateDesign(press, "trial\n1\n"), R"(column "change": correct refers to a column that is missing)");
  EXPECT_NO_THROW(validateDesign(click, "trial,changed_object\n1,\n2,left\n"));
  EXPECT_NO_THROW(validateDesign(press, "trial,change\n1,no\n2,yes\n"));
}

TEST(FindDesignProblems, ReportsEachCauseOnce) {
  const Stimulus small{"small.png", {4, 3}};
  const Stimulus large{"large.png", {8, 6}};
  const ProtocolSettings protocol{
      .task = Task::Custom,
      .screens = {{.name = ScreenName("a"), .images = {"small.png", "large.png"}, .image_durations_ms = {"50"}},
                  {.name = ScreenName("b"), .duration_ms = "$absent"},
                  {.name = ScreenName("A"), .duration_ms = "5"}}};
  const std::vector<DesignProblem> problems = findDesignProblems(
      protocol, std::vector<Trial>(50), [&](const std::string& name) { return name == "small.png" ? &small : &large; });
  ASSERT_EQ(problems.size(), 3);
  EXPECT_EQ(problems[0].column, "absent");
  EXPECT_EQ(problems[1].key, "name");
  EXPECT_EQ(problems[2].message, "small.png (4 x 3 px) and large.png (8 x 6 px) differ in size");
}

std::vector<Trial> makeFactorialTrials() {
  return {{.number = 1, .practice = true, .variables = {{"size", "4"}, {"list", ""}, {"limit", "900"}}},
          {.number = 2, .variables = {{"size", "12"}, {"list", "A"}, {"limit", "3000"}}},
          {.number = 3, .variables = {{"size", "4"}, {"list", ""}, {"limit", "600"}}},
          {.number = 4, .variables = {{"size", "4"}, {"list", "B"}, {"limit", "1200"}}},
          {.number = 5, .variables = {{"size", "4"}, {"list", "B"}, {"limit", "300"}}}};
}

TEST(DesignSummary, CountsEmptyCellsAndSharedTrials) {
  const ProtocolSettings protocol{.task = Task::Custom, .repetitions = 2};
  const std::vector<std::string> columns = suggestFactorColumns(protocol, makeFactorialTrials());
  EXPECT_THAT(columns, testing::ElementsAre("list", "size"));
  EXPECT_EQ(countTrialsPerCell(protocol, makeFactorialTrials(), columns),
            (std::vector<DesignCell>{{{"A", "4"}, 2}, {{"A", "12"}, 2}, {{"B", "4"}, 6}, {{"B", "12"}, 0}}));
}

TEST(DesignSummary, EstimatesTheLongestList) {
  const ProtocolSettings protocol{.task = Task::Custom,
                                  .target_ms = 1000,
                                  .head_movement_ms = 0,
                                  .screens = {{.duration_ms = "$limit", .mouse = "press"}}};
  const DurationEstimate estimate = estimateDuration(protocol, makeFactorialTrials());
  // List A: three instructions of 10 s, 19 targets, and 1.1 s around each trial.
  constexpr double kOverheadMs = 30'000 + 19'000 + 3 * 1100;
  EXPECT_EQ(estimate.trial_count, 3);
  EXPECT_DOUBLE_EQ(estimate.max_ms, kOverheadMs + 4500);
  EXPECT_DOUBLE_EQ(estimate.typical_ms, kOverheadMs + 1500);
}

}  // namespace
}  // namespace gazewright::experiment
