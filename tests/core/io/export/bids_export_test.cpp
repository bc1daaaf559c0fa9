#include "core/io/export/bids_export.h"

#include <gmock/gmock.h>

#include <format>
#include <set>

#include "core/base/json.h"
#include "core/base/line_reader.h"
#include "core/io/import/import.h"
#include "core/storage/correction_files.h"
#include "core/storage/images.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_deletion.h"
#include "core/storage/subject_identity.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

class BidsExportTest : public testing::Test {
 protected:
  // Imports one binocular trial, in which the left eye is at x = 200 + `offset_px` and the right eye 10 px to its
  // right.
  void importSubject(const std::string& id, int offset_px, const std::string& label = "1",
                     const std::string& message = "hello") {
    std::string text = std::format(
        "MSG\t1 DISPLAY_COORDS 0 0 799 599\nMSG\t990 TRIALID {}\nSTART\t1000 "
        "\tLEFT\tRIGHT\tSAMPLES\tEVENTS\nPUPIL\tAREA\n"
        "SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t500.00\nMSG\t1000 {}\nMSG\t1000 !V TRIAL_VAR Gain -2.5\n",
        label, message);
    for (int time_ms = 1000; time_ms < 1600; time_ms += 2)
      text +=
          std::format("{}\t{}.0\t250.0\t900.0\t{}.0\t250.0\t950.0\t.....\n", time_ms, 200 + offset_px, 210 + offset_px);
    importPath(study_path, directory.writeFile(id + ".asc", text + "END\t1600\n"));
  }

  static Study importPath(const Path& study, const Path& source) {
    importIntoStudy(study, {&source, 1},
                    {.screen = {.width_mm = 400, .height_mm = 300, .distance_mm = 600}, .allow_missing_images = true});
    return loadStudy(study);
  }

  Path exportStudy(const std::string& name, const BidsOptions& options = {}) {
    const Study study = loadStudy(study_path);
    result = exportBids(
        study,
        {std::from_range, study.sessions | std::views::transform([](const Session& session) { return &session; })},
        directory / name, options);
    return directory / name;
  }

  // Returns the lowercase paths and decompressed contents of all files in `root`.
  static std::string readAllText(const Path& root) {
    std::string text;
    for (const auto& [file, hash] : hashDirectoryFiles(root)) {
      text += file.string();
      if (file.extension() != ".gz") {
        text += readBytes(root / file);
        continue;
      }
      for (LineReader reader(root / file); const auto line = reader.readLine();) text += *line;
    }
    return toLowerCase(text);
  }

  static std::vector<std::string> readRecordedEyes(const Path& root) {
    std::vector<std::string> eyes;
    for (const auto& [file, hash] : hashDirectoryFiles(root)) {
      if (file.string().ends_with("_physio.json")) eyes.push_back(Json::parse(readText(root / file)).at("RecordedEye"));
    }
    return eyes;
  }

  static std::set<std::string> listSubjects(const Study& study) {
    return {std::from_range, study.sessions | std::views::transform([](const Session& session) {
                               return session.record.header.subject;
                             })};
  }

  TemporaryDirectory directory;
  Path study_path = directory / "study";
  BidsExportResult result;
};

TEST_F(BidsExportTest, RoundTripsBothEyesVariablesAndMessages) {
  importSubject("ann", 0);
  directory.writeFile("study/subjects.csv", "subject,Age Group\nann,\"\"\"old\"\"\"\n");
  const Study study = loadStudy(study_path);
  writeTrialCorrections(study.layout, study.sessions[0].record.header.uuid, {{.trial_number = 1, .reason = "007"}});
  const auto contents_before = hashDirectoryFiles(study_path);
  const Path bids = exportStudy("bids", {.include_text = true});
  EXPECT_EQ(hashDirectoryFiles(study_path), contents_before);
  EXPECT_THAT(readRecordedEyes(bids), testing::ElementsAre("left", "right"));
  const Study from_records = importPath(directory / "from_records", bids);
  EXPECT_EQ(readTrialCorrections(from_records.layout, study.sessions[0].record.header.uuid).at(0).reason, "007");
  std::filesystem::remove_all(bids / "sourcedata");
  for (const Study& copy : {from_records, importPath(directory / "from_tables", bids)}) {
    SCOPED_TRACE(copy.layout.root);
    const Session& session = copy.sessions.at(0);
    EXPECT_EQ(loadSamples(copy, session), loadSamples(study, study.sessions[0]));
    EXPECT_EQ(loadSamples(copy, session).at(0)[Eye::Right], (EyeSample{Point{210, 250}, 950}));
    EXPECT_EQ(session.viewings.at(0).fixations, study.sessions[0].viewings.at(0).fixations);
    EXPECT_EQ(session.record.header.pupil_unit, PupilUnit::EyeLinkArea);
    EXPECT_EQ(session.record.trials.at(0).variables.getValue("Gain"), "-2.5");
    EXPECT_EQ(copy.subjects.getVariables(session.record.header.subject).getValue("Age Group"), "\"old\"");
    EXPECT_THAT(session.record.messages, testing::Contains(TimedMessage{1000, "hello"}));
  }
}

TEST_F(BidsExportTest, OmitsTextByDefault) {
  importSubject("ann", 0, "1", "born in Utrecht");
  directory.writeFile("study/subjects.csv", "subject,diagnosis\nann,myopia\n");
  const std::string text = readAllText(exportStudy("bids"));
  for (const char* word : {"utrecht", "myopia", "diagnosis", "var_gain", "-2.5"})
    EXPECT_FALSE(text.contains(word)) << word;
}

TEST_F(BidsExportTest, ContainsNoIdEvenWithText) {
  QImage image(800, 600, QImage::Format_RGB32);
  image.fill(Qt::darkRed);
  writeImage(directory / "MR5512-a.png", image);
  image.fill(Qt::darkBlue);
  writeImage(directory / "q7_a.png", image);
  importSubject("mr5512", 0, "MR5512-a", "!V IMGLOAD FILL MR5512-a.png\nMSG\t1000 !V TRIAL_VAR file mr5512.edf");
  importSubject("q7", 20, "q7_a", "!V IMGLOAD FILL q7_a.png\nMSG\t1000 partner of mr5512");
  const Path bids = exportStudy("bids", {.include_text = true});
  const std::string text = readAllText(bids);
  for (const char* id : {"mr5512", "q7_a"}) EXPECT_FALSE(text.contains(id)) << id;
  const Study copy = importPath(directory / "copy", bids);
  EXPECT_EQ(copy.stimuli.size(), 2);
  for (const Session& session : copy.sessions) EXPECT_FALSE(session.viewings.at(0).exclusion);
}

TEST_F(BidsExportTest, TwoExportsNeitherDoubleNorMergeSubjects) {
  for (int index = 0; index < 2; ++index) importSubject(std::format("s{}", index), 20 * index);
  const Path first = exportStudy("first");
  const auto first_key = result.pseudonyms.rows;
  for (int index = 2; index < 5; ++index) importSubject(std::format("s{}", index), 20 * index);
  const Path second = exportStudy("second");
  EXPECT_THAT(result.pseudonyms.rows, testing::IsSupersetOf(first_key));
  importPath(directory / "both", first);
  const Study both = importPath(directory / "both", second);
  EXPECT_EQ(std::pair(both.sessions.size(), listSubjects(both).size()), std::pair(5UZ, 5UZ));
  EXPECT_EQ(listSubjects(importPath(study_path, second)), (std::set<std::string>{"s0", "s1", "s2", "s3", "s4"}));
}

TEST_F(BidsExportTest, WithdrawalHoldsInEitherImportOrder) {
  importSubject("ann", 0);
  importSubject("bob", 20);
  const Path before = exportStudy("before");
  deleteSubjectData({study_path}, "ann");
  const Path after = exportStudy("after");
  const std::set expected{makePseudonym(loadStudy(study_path).sessions.at(0).record.header.subject_key)};
  importPath(directory / "forward", before);
  EXPECT_EQ(listSubjects(importPath(directory / "forward", after)), expected);
  importPath(directory / "backward", after);
  EXPECT_EQ(listSubjects(importPath(directory / "backward", before)), expected);
  EXPECT_EQ(listSubjects(importPath(study_path, before)), std::set<std::string>{"bob"});
}

TEST_F(BidsExportTest, UnspecifiedEyeIsNotCyclopean) {
  std::string table = "time_ms,x_px,y_px\n";
  for (int time_ms = 0; time_ms < 600; time_ms += 4) table += std::format("{},300,200\n", time_ms);
  const Path source = directory.writeFile("ann.csv", table);
  importIntoStudy(study_path, {&source, 1}, {.screen = {800, 600, 400, 300, 600}, .allow_missing_images = true});
  EXPECT_THAT(readRecordedEyes(exportStudy("unknown")), testing::ElementsAre("n/a"));
  EXPECT_THAT(result.warnings, testing::Contains(testing::HasSubstr("--recorded-eye")));
  EXPECT_THAT(readRecordedEyes(exportStudy("left", {.recorded_eye = Eye::Left})), testing::ElementsAre("left"));
}

TEST_F(BidsExportTest, ExportsPixelsOnlyAndSkipsMissingImage) {
  QImage image(800, 600, QImage::Format_RGB32);
  image.fill(Qt::darkRed);
  writeImage(directory / "lost.png", image);
  image.setText("Author", "A. Painter");
  writeImage(directory / "red\x1b.png", image);
  importSubject("ann", 0, "1", "!V IMGLOAD FILL red\x1b.png");
  importSubject("bob", 20, "1", "!V IMGLOAD FILL lost.png");
  std::filesystem::remove(study_path / "stimuli/lost.png");
  const Path bids = exportStudy("bids", {.keep_ids = true});
  EXPECT_THAT(result.warnings, testing::Contains(testing::HasSubstr("lost.png is missing")));
  EXPECT_FALSE(readAllText(bids).contains("painter"));
  const Study copy = importPath(directory / "copy", bids);
  EXPECT_EQ(readImage(copy.stimuli.at("red_.png").path).pixelColor(5, 5), QColor(Qt::darkRed));
  EXPECT_FALSE(copy.sessions.at(0).viewings.at(0).exclusion);
  EXPECT_EQ(copy.sessions.at(1).viewings.at(0).exclusion.value().cause, Exclusion::Cause::ImageMissing);
}

}  // namespace
}  // namespace gazewright::inline core
