#include <gmock/gmock.h>

#include <QImage>
#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "core/storage/images.h"
#include "tests/analysis/tables/condition_study.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;

TEST(WhereAndBy, FilterAndSplitEachCommand) {
  const TemporaryDirectory directory;
  const Path study = writeConditionStudy(directory.getPath());
  EXPECT_EQ(
      runProgram({"matrix", study, "--of", "class", "--by", "load", "--where", "Task=FREE", "--where", "image!=2.png"})
          .out,
      "load,from,thing,background,person\n2,thing,0,2,\n2,background,2,0,\n"
      "10,person,2,2,2\n10,thing,0,0,2\n10,background,0,0,0\n");
  const auto count_lines = [](const ProgramResult& result) { return std::ranges::count(result.out, '\n'); };
  EXPECT_EQ(count_lines(runProgram(
                {"export", study, "--table", "trials", "--where", "task=find, count,free", "--where", "load=10.0"})),
            1 + 4);
  const CsvRows pairs =
      runAndParseTable({"compare", study, "--metrics", "mpd-class", "--by", "load", "--where", "task=free"});
  ASSERT_EQ(pairs.size(), 6);
  EXPECT_EQ(pairs.back().at("load"), "10");
  EXPECT_EQ(pairs.back().at("value"), "0");
}

TEST(WhereAndBy, InvalidArgumentsNameTheCause) {
  const TemporaryDirectory directory;
  const Path study = writeConditionStudy(directory.getPath());
  const auto expect_failure = [&](const std::vector<std::string>& options, int exit_code, const char* message) {
    std::vector<std::string> arguments{"export", study, "--table", "trials"};
    arguments.append_range(options);
    const ProgramResult result = runProgram(arguments);
    EXPECT_EQ(result.exit_code, exit_code) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(result.out, "");
  };
  expect_failure({"--where", "task"}, 2, "expected VARIABLE=VALUE");
  expect_failure({"--where", "load=3"}, 1, "load never has the value 3; its values are 2, 10");
  expect_failure({"--where", "load=2", "--where", "tusk=free"}, 1, "there is no variable tusk");
  expect_failure({"--by", "group"}, 1, "there is no variable group");
  expect_failure({"--bin-ms", "0"}, 2, "the bin width is 0");
  expect_failure({"--aoi", "target"}, 2, "--aoi requires --table looks");
}

TEST(LooksBackFromResponse, MatchTheFixationsBeforeThePress) {
  const TemporaryDirectory directory;
  ShortStudyOptions options{.trial_count = 1};
  options.settings.protocol.search_ms = 10'000;
  options.settings.protocol.head_movement_ms = 0;
  const Path study = writeShortStudy(directory / "study", options).root;
  ASSERT_EQ(runProgram({"run", study, "--subject", "s1", "--source", "virtual", "--headless"}).exit_code, 0);
  const auto export_table = [&](const char* name, const std::vector<std::string>& table_options = {}) {
    std::vector<std::string> arguments{"export", study, "--table", name, "--phase", "search"};
    arguments.append_range(table_options);
    return runAndParseTable(arguments);
  };
  const double rt_ms = std::stod(export_table("trials").at(0).at("rt_ms"));
  double total_ms = 0;
  double target_ms = 0;
  for (const auto& row : export_table("fixations")) {
    const double onset_ms = std::stod(row.at("onset_ms"));
    const double overlap_ms = std::max(
        0.0, std::min(onset_ms + std::stod(row.at("duration_ms")), rt_ms) - std::max({onset_ms, rt_ms - 900, 0.0}));
    total_ms += overlap_ms;
    if (row.at("aoi") == "right") target_ms += overlap_ms;
  }
  ASSERT_GT(target_ms, 0);
  const CsvRows looks = export_table("looks", {"--align", "response", "--aoi", "target", "--bin-ms", "900"});
  EXPECT_EQ(std::stod(looks.back().at("time_ms")), -900);
  EXPECT_NEAR(std::stod(looks.back().at("proportion")), target_ms / total_ms, 1e-4);
}

// An EyeLink recording at 500 Hz of one display of 2 s, on a screen of 0.5 mm a pixel at 600 mm. At 300 ms, gaze moves
// from x = 219.5 to 419.5 in 40 ms, along half a cosine. The pupil's area steps from 1000 to 1100 at 500 ms. It is lost
// from 1000 to 1100 ms, and halved for 40 ms on each side.
class SampledStudyTest : public testing::Test {
 protected:
  // The recording starts `lead_in_ms` before the display.
  void importRecording(int lead_in_ms) {
    constexpr int kOnsetMs = 10'000;
    QImage image(640, 480, QImage::Format_RGB32);
    image.fill(Qt::gray);
    writeImage(directory_ / "scene.png", image);
    std::string text = std::format(
        "** CONVERTED FROM r1.edf\nMSG\t100 DISPLAY_COORDS 0 0 639 479\nMSG\t{0} TRIALID 1\n"
        "START\t{0} \tLEFT\tSAMPLES\tEVENTS\nPUPIL\tAREA\nSAMPLES\tGAZE\tLEFT\tRATE\t500.00\n",
        kOnsetMs - lead_in_ms);
    for (int time_ms = -lead_in_ms; time_ms < 2000; time_ms += 2) {
      if (time_ms == 0) text += std::format("MSG\t{} !V IMGLOAD FILL scene.png\n", kOnsetMs);
      const double x_px = 319.5 - 100 * std::cos(std::numbers::pi * std::clamp((time_ms - 300) / 40.0, 0.0, 1.0));
      const double area = (time_ms < 500 ? 1000 : 1100) * (time_ms >= 960 && time_ms < 1140 ? 0.5 : 1);
      text += time_ms >= 1000 && time_ms < 1100
                  ? std::format("{}\t.\t.\t0.0\t...\n", kOnsetMs + time_ms)
                  : std::format("{}\t{:.2f}\t239.5\t{:.1f}\t...\n", kOnsetMs + time_ms, x_px, area);
    }
    text += std::format("END\t{} \tSAMPLES\tEVENTS\n", kOnsetMs + 2000);
    const ProgramResult result = runProgram({"import", directory_ / "study", directory_.writeFile("r1.asc", text),
                                             "--width-mm", "320", "--height-mm", "240", "--distance-mm", "600"});
    ASSERT_EQ(result.exit_code, 0) << result.err;
  }

  [[nodiscard]] ProgramResult exportTable(const std::string& name, const std::vector<std::string>& options = {}) const {
    std::vector<std::string> arguments{"export", directory_ / "study", "--table", name};
    arguments.append_range(options);
    return runProgram(arguments);
  }

 private:
  TemporaryDirectory directory_;
};

std::map<double, double> readPupilChanges(const ProgramResult& result) {
  std::map<double, double> changes;
  for (const auto& row : result.parseRows()) changes[std::stod(row.at("time_ms"))] = std::stod(row.at("pupil_change"));
  return changes;
}

TEST_F(SampledStudyTest, SaccadeHasItsAmplitudeAndPeakVelocity) {
  importRecording(400);
  const CsvRows rows = exportTable("saccade-events").parseRows();
  ASSERT_EQ(rows.size(), 2);
  const auto get_number = [&](const char* column) { return std::stod(rows[0].at(column)); };
  EXPECT_NEAR(get_number("amplitude_deg"), 9.527, 0.02);   // 2 atan(50 / 600)
  EXPECT_NEAR(get_number("peak_velocity_deg_s"), 375, 3);  // 50 mm * pi / 0.04 s / 600 mm, in degrees
  EXPECT_EQ(get_number("direction_deg"), 0);
  EXPECT_NEAR(get_number("latency_ms"), 300, 8);
  EXPECT_NEAR(get_number("duration_ms"), 40, 12);
  EXPECT_EQ(rows[1].at("interrupted"), "1");
  EXPECT_EQ(rows[1].at("peak_velocity_deg_s"), "");
}

TEST_F(SampledStudyTest, PupilChangeIsInTheRecordingsUnitAcrossABlink) {
  importRecording(400);
  const ProgramResult result = exportTable("pupil", {"--bin-ms", "100"});
  const std::map<double, double> changes = readPupilChanges(result);
  ASSERT_EQ(changes.size(), 22);
  EXPECT_NEAR(changes.at(-200), 0, 1e-6);
  EXPECT_NEAR(changes.at(300), 0, 1e-6);
  for (const double time_ms : {600, 900, 1000, 1100, 1900}) EXPECT_NEAR(changes.at(time_ms), 100, 1e-6) << time_ms;
  EXPECT_EQ(result.parseRows()[0].at("pupil_unit"), "eyelink_area");
  EXPECT_NEAR(readPupilChanges(exportTable("pupil", {"--baseline-from-ms", "600", "--baseline-to-ms", "800"})).at(0),
              -100, 1e-6);

  // The padded blink is 300 of 2000 ms.
  EXPECT_NEAR(std::stod(exportTable("pupil-trials").parseRows().at(0).at("missing")), 0.15, 1e-3);
  const ProgramResult strict = exportTable("pupil", {"--max-missing", "0.1"});
  EXPECT_THAT(strict.parseRows(), testing::IsEmpty());
  EXPECT_THAT(strict.err, HasSubstr("1 viewing (too much missing)"));
}

TEST_F(SampledStudyTest, DefaultBaselineFollowsTheOnsetIfNothingWasRecordedBefore) {
  importRecording(0);
  const ProgramResult result = exportTable("pupil");
  EXPECT_NEAR(readPupilChanges(result).at(800), 100, 1e-6);
  EXPECT_THAT(result.err, HasSubstr("the baseline is from 0 to 200 ms"));
  EXPECT_THAT(exportTable("pupil", {"--baseline-from-ms", "-500"}).err, HasSubstr("no pupil size in the baseline"));
}

}  // namespace
}  // namespace gazewright::app
