// Custom designs through the command line: templates, tables, BIDS, merging and corrections.

#include <gmock/gmock.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "analysis/tables/methods_text.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;

void recordVirtualSubject(const Path& study, const char* subject) {
  (void)runAndParseTable({"run", study, "--subject", subject, "--source", "virtual", "--headless"});
}

class TemplateRun : public testing::TestWithParam<const char*> {};

TEST_P(TemplateRun, RunsAsCreated) {
  const TemporaryDirectory directory;
  const Path study = directory / "study";
  (void)runAndParseTable(
      {"new", study, "--template", GetParam(), "--pairs", "1", "--width-px", "640", "--height-px", "360"});
  recordVirtualSubject(study, "s1");
  const CsvRows trials = runAndParseTable({"export", study, "--table", "trials"});
  ASSERT_FALSE(trials.empty());
  for (const auto& trial : trials) EXPECT_EQ(trial.at("status"), "complete");
  EXPECT_FALSE(runAndParseTable({"export", study, "--table", "fixations"}).empty());
}

INSTANTIATE_TEST_SUITE_P(All, TemplateRun,
                         testing::Values("change-detection", "flicker", "visual-search", "free-viewing"));

// Two repetitions of a change trial and a catch trial, in list A.
Path recordFlickerStudy(const Path& directory) {
  ShortStudyOptions options;
  ProtocolSettings& protocol = options.settings.protocol;
  protocol.task = Task::Custom;
  protocol.calibration_points = 5;
  protocol.head_movement_ms = 0;
  protocol.repetitions = 2;
  protocol.screens = {{.name = ScreenName("cross"), .duration_ms = "$delay", .cross = "true"},
                      {.name = ScreenName("flicker"),
                       .duration_ms = "20000",
                       .images = {"$first", "", "$second", ""},
                       .image_durations_ms = {"250", "100", "250", "100"},
                       .keys = {"y", "n"},
                       .correct = "$key"},
                      {.name = ScreenName("confidence"), .text = "Wie sicher?", .rating = "5"}};
  const StudyLayout study = writeShortStudy(directory, options);
  writeAtomically(study.getTrialsPath(),
                  "trial,list,first,second,key,target,delay\n1,A,1a.png,1b.png,y,right,100\n"
                  "2,A,2a.png,2a.png,n,,200\n3,B,2a.png,2b.png,y,right,100\n");
  recordVirtualSubject(directory, "s1");
  return directory;
}

CsvRows exportWithoutSubject(const Path& study, const char* table) {
  CsvRows rows = runAndParseTable({"export", study, "--table", table});
  for (auto& row : rows) row.erase("subject");
  return rows;
}

TEST(CustomStudy, TablesAndMethodsDescribeTheRun) {
  const TemporaryDirectory directory;
  const Path study = recordFlickerStudy(directory / "study");
  const CsvRows trials = exportWithoutSubject(study, "trials");
  const CsvRows screens = exportWithoutSubject(study, "screens");
  ASSERT_EQ(trials.size(), 4);
  ASSERT_EQ(screens.size(), 12);
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const auto& trial = trials[index];
    const bool is_yes = trial.at("response") == "y";
    EXPECT_EQ(trial.at("detection"),
              trial.at("key") == "y" ? (is_yes ? "hit" : "miss") : (is_yes ? "false_alarm" : "correct_rejection"));
    EXPECT_EQ(trial.at("correct"), trial.at("response") == trial.at("key") ? "1" : "0");
    EXPECT_EQ(trial.at("change"), "");
    EXPECT_EQ(trial.at("repetition"), index < 2 ? "1" : "2");
    EXPECT_NEAR(std::stod(screens[3 * index].at("duration_ms")), std::stod(trial.at("delay")), 0.1);
    EXPECT_EQ(trial.at("rt_ms"), screens[3 * index + 1].at("rt_ms"));
    EXPECT_EQ(trial.at("rating"), screens[3 * index + 2].at("response"));
  }
  const CsvRows onsets = exportWithoutSubject(study, "image-onsets");
  ASSERT_FALSE(onsets.empty());
  for (const auto& onset : onsets) {
    if (onset.at("last") == "1") continue;
    EXPECT_EQ(onset.at("refreshes"), onset.at("image").empty() ? "6" : "15");
  }
  const analysis::Analysis analysis(std::make_shared<const Study>(loadStudy(study)), {});
  EXPECT_THAT(
      analysis::formatMethodsText(analysis),
      testing::AllOf(HasSubstr("A trial showed a fixation cross for 100 or 200 ms; then a repeating sequence (image "
                               "250 ms, blank 100 ms, image 250 ms, blank 100 ms) until a key press (n or y), for at "
                               "most 20000 ms; then a question with a rating scale of 5 points until the response. "
                               "A session had 4 trials (2 repetitions of each), shuffled for each subject. Each "
                               "subject saw one list of trials (list A: 1 subject)."),
                     HasSubstr("Calibration used 5 points"), HasSubstr("Results are for the screen \"flicker\".")));

  (void)runAndParseTable(
      {"exclude", study, "--subject", "s1", "--trials", "1", "--repetition", "2", "--reason", "cough"});
  for (const auto& trial : exportWithoutSubject(study, "trials"))
    EXPECT_EQ(trial.at("excluded").contains("cough"), trial.at("trial") == "1" && trial.at("repetition") == "2");
}

TEST(CustomStudy, SurvivesBidsMergeAndWithdrawal) {
  const TemporaryDirectory directory;
  const Path study = recordFlickerStudy(directory / "study");
  ASSERT_EQ(runProgram({"export", study, "--bids", directory / "bids"}).exit_code, 0);
  (void)runAndParseTable({"import", directory / "imported", directory / "bids"});
  (void)runAndParseTable({"new", directory / "merged", "--empty"});
  (void)runAndParseTable({"merge", directory / "merged", study});
  for (const char* table : {"trials", "screens", "image-onsets"}) {
    EXPECT_EQ(exportWithoutSubject(directory / "imported", table), exportWithoutSubject(study, table)) << table;
    EXPECT_EQ(exportWithoutSubject(directory / "merged", table), exportWithoutSubject(study, table)) << table;
  }
  EXPECT_TRUE(std::filesystem::exists(directory / "merged/stimuli/1b.png"));
  (void)runAndParseTable({"forget", study, "--subject", "s1"});
  EXPECT_TRUE(loadStudy(study).sessions.empty());
  EXPECT_TRUE(std::filesystem::exists(study / "stimuli/1b.png"));
}

}  // namespace
}  // namespace gazewright::app
