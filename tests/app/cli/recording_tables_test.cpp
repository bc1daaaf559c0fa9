#include <gmock/gmock.h>

#include <QImage>
#include <filesystem>
#include <format>
#include <string>
#include <vector>

#include "analysis/tables/methods_text.h"
#include "analysis/tables/tables.h"
#include "core/storage/images.h"
#include "core/storage/study_loader.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

// A binocular EyeLink recording of two displays of 600 ms. The left eye rests at (300, 200), and the right at (340,
// 200).
class RecordingTablesTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string text =
        "** CONVERTED FROM r1.edf\nMSG\t100 DISPLAY_COORDS 0 0 639 479\n"
        "MSG\t200 !CAL VALIDATION HV9 LR LEFT  GOOD ERROR 0.30 avg. 0.70 max  OFFSET 0.10 deg. 2.0,0.0 pix.\n"
        "MSG\t200 !CAL VALIDATION HV9 LR RIGHT GOOD ERROR 0.50 avg. 0.90 max  OFFSET 0.10 deg. 2.0,0.0 pix.\n";
    for (const int trial : {1, 2}) {
      const std::string image_name = std::format("scene{}.png", trial);
      QImage image(640, 480, QImage::Format_RGB32);
      image.fill(qRgb(80 * trial, 0, 0));
      writeImage(directory / image_name, image);
      const int start_ms = 1000 * trial;
      text += std::format(
          "MSG\t{0} TRIALID {1}\nSTART\t{0} \tLEFT\tRIGHT\tSAMPLES\tEVENTS\nPUPIL\tAREA\n"
          "SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t250.00\nMSG\t{0} !V IMGLOAD FILL {2}\n",
          start_ms, trial, image_name);
      for (int time_ms = start_ms; time_ms < start_ms + 600; time_ms += 4) {
        if (time_ms == start_ms + 240) text += std::format("MSG\t{} tone{}\n", time_ms, trial);
        text += std::format("{}\t300.0\t200.0\t900.0\t340.0\t200.0\t1100.0\t.....\n", time_ms);
      }
      text += std::format("END\t{} \tSAMPLES\tEVENTS\n", start_ms + 600);
    }
    const ProgramResult result = runProgram({"import", study, directory.writeFile("r1.asc", text), "--width-mm", "320",
                                             "--height-mm", "240", "--distance-mm", "600"});
    ASSERT_EQ(result.exit_code, 0) << result.err;
  }

  [[nodiscard]] CsvRows exportTable(const std::string& name, const std::vector<std::string>& options = {}) const {
    std::vector<std::string> arguments{"export", study, "--table", name};
    arguments.append_range(options);
    return runAndParseTable(arguments);
  }

  TemporaryDirectory directory;
  Path study = directory / "study";
};

TEST_F(RecordingTablesTest, SamplesGiveEachEyeAndPupilUnit) {
  using testing::Pair;
  EXPECT_THAT(
      exportTable("samples").at(20),
      testing::IsSupersetOf({Pair("x_px", "320"), Pair("left_x_px", "300"), Pair("right_screen_x_px", "340"),
                             Pair("left_pupil", "900"), Pair("right_pupil", "1100"), Pair("pupil_unit", "eyelink_area"),
                             Pair("phase", "memorize"), Pair("screen", "stimulus")}));
}

TEST_F(RecordingTablesTest, EyeOptionOverridesSetting) {
  EXPECT_EQ(exportTable("fixations").at(0).at("x_px"), "320");
  EXPECT_EQ(exportTable("fixations", {"--eye", "left"}).at(0).at("x_px"), "300");
  EXPECT_EQ(exportTable("samples", {"--eye", "right"}).at(20).at("x_px"), "340");
}

TEST_F(RecordingTablesTest, MessagesHaveTrialAndScreenTime) {
  using testing::Pair;
  EXPECT_THAT(exportTable("messages", {"--images", "scene2.png"}),
              testing::Contains(
                  testing::IsSupersetOf({Pair("text", "tone2"), Pair("trial", "2"), Pair("screen_time_ms", "240")})));
}

TEST_F(RecordingTablesTest, ImportedValidationsReachTablesAndMethodsText) {
  const CsvRows validations = exportTable("validation");
  ASSERT_EQ(validations.size(), 2);
  EXPECT_EQ(validations[1].at("eye"), "right");
  EXPECT_EQ(validations[1].at("accuracy_deg"), "0.5");
  EXPECT_EQ(validations[1].at("max_error_deg"), "0.9");
  EXPECT_EQ(exportTable("quality").at(0).at("accuracy_deg"), "0.4");
  const analysis::Analysis analysis(std::make_shared<const Study>(loadStudy(study)), {});
  EXPECT_THAT(analysis::formatMethodsText(analysis), testing::HasSubstr("validations were imported for 1 session."));
}

TEST_F(RecordingTablesTest, MissingImageExcludesOnlyItsViewings) {
  std::filesystem::remove(study / "stimuli/scene1.png");
  const analysis::Analysis analysis(std::make_shared<const Study>(loadStudy(study)),
                                    {.models = {analysis::BuiltinModel::Centre}});
  ASSERT_EQ(analysis.getImages().size(), 1);
  for (const analysis::TableDefinition* table : analysis::getAllTables())
    EXPECT_NO_THROW((void)table->compute(analysis)) << table->name;
  const CsvRows trials = exportTable("trials");
  EXPECT_THAT(trials.at(0).at("excluded"), testing::HasSubstr("missing"));
  EXPECT_EQ(trials.at(1).at("excluded"), "");
}

TEST_F(RecordingTablesTest, UnknownScreenIsUsageError) {
  const ProgramResult result = runProgram({"export", study, "--table", "trials", "--phase", "mask"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("stimulus"));
}

TEST(PredictCommand, IgnoresColourOfTransparentPixels) {
  const TemporaryDirectory directory;
  const auto predict_points = [&](const std::string& subdirectory, QRgb hidden_colour) {
    QImage image(160, 120, QImage::Format_ARGB32);
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x)
        image.setPixel(x, y,
                       x / 20 == 1 && y / 20 == 4  ? qRgb(160, 120, 120)
                       : x > 100 && x / 6 % 2 == 0 ? hidden_colour
                                                   : 0);
    }
    writeImage(directory / subdirectory / "a.png", image);
    return runAndParseTable(
        {"predict", directory / subdirectory / "a.png", "--model", "com", "--px-per-degree", "12", "--count", "2"});
  };
  EXPECT_EQ(predict_points("striped", qRgba(255, 255, 0, 0)), predict_points("uniform", 0));
}

}  // namespace
}  // namespace gazewright::app
