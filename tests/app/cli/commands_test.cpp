#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::app {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Pair;

std::vector<std::string> makeVirtualRunArguments(const Path& study, const std::string& subject) {
  return {"run", study, "--subject", subject, "--source", "virtual", "--headless"};
}

TEST(Commands, NewRunCompareExportPipeline) {
  const TemporaryDirectory temp_directory;
  const Path study = temp_directory / "étude 1";
  runAndParseTable({"new", study, "--pairs", "2"});
  for (const char* subject : {"s1", "s2"}) {
    const auto run = runAndParseTable(makeVirtualRunArguments(study, subject)).at(0);
    EXPECT_EQ(run.at("trials_complete"), "2");
    EXPECT_LT(std::stod(run.at("fixation_error_deg")), 0.3);
  }

  // Two images, two ordered pairs, two metrics.
  const CsvRows pairs = runAndParseTable({"compare", study, "--metrics", "sp,mpd-object"});
  ASSERT_EQ(pairs.size(), 8);
  for (const auto& row : pairs) EXPECT_GT(std::stod(row.at("value")), 0);

  const CsvRows trials = runAndParseTable({"export", study, "--table", "trials"});
  ASSERT_EQ(trials.size(), 4);
  EXPECT_THAT(trials, Each(Contains(Pair("status", "complete"))));
  EXPECT_THAT(trials, Each(Contains(Pair("simulated", "1"))));
  for (const auto& trial : trials) {
    EXPECT_NEAR(std::stod(trial.at("memorize_ms")), 15000, 1e-6);
    EXPECT_NEAR(std::stod(trial.at("distractor_ms")), 5000, 1e-6);
  }
  for (const char* table : {"samples", "fixations", "aois", "transitions", "quality", "mpd", "sp"}) {
    EXPECT_GT(runAndParseTable({"export", study, "--table", table, "--model", "ipa:6,centre,random"}).size(), 1)
        << table;
  }
  EXPECT_EQ(runAndParseTable({"predict", study, "--model", "ipa:6"}).size(), 2 * 7);
}

class CommandRejectionTest : public testing::Test {
 protected:
  void expectRejected(const std::vector<std::string>& arguments, const std::string& expected_message) const {
    const auto contents_before = hashDirectoryFiles(study);
    const ProgramResult result = runProgram(arguments);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.err, HasSubstr(expected_message));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(hashDirectoryFiles(study), contents_before);
  }

  TemporaryDirectory temp_directory;
  Path study = writeShortStudy(temp_directory / "study").root;
};

TEST_F(CommandRejectionTest, RejectsMissingImage) {
  std::filesystem::remove(study / "stimuli/2b.png");
  expectRejected(makeVirtualRunArguments(study, "s1"), "2b.png");
}

TEST_F(CommandRejectionTest, RejectsTruncatedImage) {
  std::filesystem::resize_file(study / "stimuli/2b.png", 200);
  expectRejected(makeVirtualRunArguments(study, "s1"), "2b.png");
}

TEST_F(CommandRejectionTest, RejectsMalformedSettings) {
  writeAtomically(study / "study.toml", "format_version = 1\n[screen\n");
  expectRejected(makeVirtualRunArguments(study, "s1"), "study.toml, line 2");
  expectRejected({"export", study, "--table", "trials"}, "study.toml, line 2");
}

TEST_F(CommandRejectionTest, RejectsNewerFormatVersion) {
  writeAtomically(study / "study.toml", "format_version = 99\n");
  expectRejected({"export", study, "--table", "trials"}, "newer");
}

TEST_F(CommandRejectionTest, RejectsDuplicateSession) {
  runAndParseTable(makeVirtualRunArguments(study, "s1"));
  expectRejected(makeVirtualRunArguments(study, "s1"), "already recorded");
}

TEST_F(CommandRejectionTest, RejectsExistingStudyDirectory) { expectRejected({"new", study}, "exists already"); }

TEST_F(CommandRejectionTest, RejectsMissingCamera) {
  expectRejected({"run", study, "--subject", "s1", "--source", "camera:63", "--headless"}, "camera:63");
}

TEST(Commands, UsageErrorExitsWithStatusTwo) {
  EXPECT_EQ(runProgram({"export"}).exit_code, 2);
  EXPECT_EQ(runProgram({"events", "gaze.csv", "--px-per-degree", "40", "--ivt-velocity", "30"}).exit_code, 2);
  EXPECT_EQ(runProgram({"no-such-command"}).exit_code, 2);
  // 2^32 + 1 must not be truncated to sitting 1.
  EXPECT_EQ(runProgram({"exclude", "study", "--subject", "s1", "--sitting", "4294967297", "--undo"}).exit_code, 2);
}

TEST(Commands, ReportsMissingDisplay) {
  const ProgramResult result = Program({}, {"DISPLAY=", "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="}).waitForExit();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("needs a display"));
}

TEST(PredictCommand, ImagesOptionSelectsSubset) {
  const TemporaryDirectory temp_directory;
  const CsvRows rows = runAndParseTable(
      {"predict", writeSyntheticStudy(temp_directory.getPath()), "--model", "random", "--images", "2.png"});
  EXPECT_EQ(rows.size(), 7);
  EXPECT_THAT(rows, testing::Each(testing::Contains(testing::Pair("image", "2.png"))));
}

}  // namespace
}  // namespace gazewright::app
