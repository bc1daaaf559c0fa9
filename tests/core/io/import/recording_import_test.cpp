#include <gmock/gmock.h>

#include <QProcess>
#include <QUuid>
#include <cmath>
#include <format>
#include <set>

#include "core/base/random.h"
#include "core/io/import/import.h"
#include "core/io/import/subject_id_filter.h"
#include "core/storage/correction_files.h"
#include "core/storage/images.h"
#include "core/storage/session_file.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_deletion.h"
#include "core/storage/subject_table_file.h"
#include "core/study/trial_quality.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class RecordingImport : public testing::Test {
 protected:
  // Writes one second of gaze at (`x`, `y`).
  Path writeSamples(const Path& name, double x, double y = 100, int interval_ms = 4) const {
    std::string text = "time_ms,x_px,y_px\n";
    for (int time_ms = 0; time_ms < 1000; time_ms += interval_ms) text += std::format("{},{},{}\n", time_ms, x, y);
    return directory.writeFile(name, text);
  }

  // Writes a trial of 400 ms in which the left eye is at (100, 200) and the right eye at (120, 200).
  Path writeBinocularAsc(const Path& name, std::string_view trial_id = "1", std::string_view trial_lines = "") const {
    std::string text = std::format(
        "MSG\t1 DISPLAY_COORDS 0 0 999 499\n"
        "MSG\t2 !CAL VALIDATION HV9 LR LEFT  GOOD ERROR 0.30 avg. 0.70 max  OFFSET 0.10 deg. 1.0,0.0 pix.\n"
        "MSG\t90 TRIALID {}\nSTART\t100 \tLEFT\tRIGHT\tSAMPLES\tEVENTS\nPUPIL\tAREA\nMSG\t150 tone\n{}",
        trial_id, trial_lines);
    for (int time_ms = 100; time_ms < 500; time_ms += 2)
      text += std::format("{}\t100.0\t200.0\t900.0\t120.0\t200.0\t800.0\t.....\n", time_ms);
    return directory.writeFile(
        name, text + "EFIX L 110\t408\t300\t101.0\t201.0\t900\nEFIX R 112\t410\t300\t121.0\t201.0\t800\nEND\t500\n");
  }

  Path writeFixations(const Path& name, std::string_view rows) const {
    return directory.writeFile(name, std::format("subject,image,x_px,y_px,duration_ms\n{}", rows));
  }

  void writeUniformImage(const Path& name, Qt::GlobalColor colour) const {
    QImage image(200, 100, QImage::Format_RGB32);
    image.fill(colour);
    writeImage(directory / name, image);
  }

  static Path compressFile(const Path& path) {
    EXPECT_EQ(QProcess::execute("gzip", {"--keep", QString::fromStdString(path)}), 0);
    return Path(path) += ".gz";
  }

  ImportSummary importFiles(const std::vector<Path>& paths) const {
    return importIntoStudy(layout.root, paths, options);
  }

  [[nodiscard]] std::vector<std::string> listSessionNames() const {
    std::vector<std::string> names;
    for (const Session& session : loadStudy(layout.root).sessions)
      names.push_back(std::format("{}/{}", session.record.header.subject, session.record.header.sitting));
    return names;
  }

  [[nodiscard]] std::vector<std::string> listPresentedImages() const {
    std::vector<std::string> images;
    for (const Session& session : loadStudy(layout.root).sessions)
      images.append_range(session.record.getAllPresentations() | std::views::transform(&Presentation::image));
    return images;
  }

  [[nodiscard]] Point getFirstFixationPx(std::optional<Eye> eye = {}) const {
    return loadStudy(layout.root, {}, eye).sessions.at(0).viewings.at(0).fixations.at(0).position_px;
  }

  TemporaryDirectory directory;
  StudyLayout layout{directory / "study"};
  ImportOptions options{.screen = {1000, 500, 500, 250, 600}, .allow_missing_images = true};  // 2 px per mm.
};

TEST_F(RecordingImport, StoresBothEyesAndAnalysesTheSelectedOne) {
  options.eye = Eye::Left;
  importFiles({writeBinocularAsc("a.asc")});
  EXPECT_NEAR(getFirstFixationPx().x, 100, 1e-3);
  EXPECT_NEAR(getFirstFixationPx(Eye::Right).x, 120, 1e-3);
  EXPECT_NEAR(getFirstFixationPx(Eye::Mean).x, 110, 1e-3);
}

TEST_F(RecordingImport, StoresVendorFixationsOfBothEyes) {
  options.fixation_source = FixationSource::Vendor;
  EXPECT_ERROR(importFiles({writeBinocularAsc("a.asc")}), "give --eye");
  options.eye = Eye::Right;
  importFiles({directory / "a.asc"});
  EXPECT_EQ(getFirstFixationPx(), (Point{121, 201}));
  EXPECT_EQ(getFirstFixationPx(Eye::Left), (Point{101, 201}));
}

TEST_F(RecordingImport, StoresPupilUnitMessagesAndValidations) {
  options.eye = Eye::Left;
  importFiles({writeBinocularAsc("a.asc")});
  const Session session = loadStudy(layout.root).sessions.at(0);
  EXPECT_EQ(session.record.header.pupil_unit, PupilUnit::EyeLinkArea);
  EXPECT_THAT(session.record.messages, Contains(TimedMessage{150, "tone"}));
  EXPECT_THAT(session.record.imported_validations, ElementsAre(ImportedValidation{2, Eye::Left, 0.3, 0.7}));
  EXPECT_EQ(measureQuality(session, session.viewings.at(0), QualityMeasure::Accuracy), 0.3);
  EXPECT_EQ(session.getPresentation(session.viewings.at(0)).screen, kStimulusScreen);
}

TEST_F(RecordingImport, AddsSubjectVariablesAndRetainsStoredValues) {
  const std::string header = "subject,image,x_px,y_px,duration_ms,group\n";
  importFiles(
      {directory.writeFile("a.csv", header + "s1,a,1,1,90,old\ns1,b,2,2,90,old\ns2,a,3,3,90,new\ns2,b,4,4,90,new\n")});
  EXPECT_EQ(readSubjectTable(layout).getVariables("s2").getValue("group"), "new");
  const ImportSummary summary = importFiles(
      {directory.writeFile("b.csv", header + "s1,a,5,5,90,new\ns1,b,6,6,90,new\ns3,a,7,7,90,old\ns3,b,8,8,90,old\n")});
  EXPECT_THAT(summary.warnings, Contains(HasSubstr(R"(retains "old" as group of subject s1)")));
  EXPECT_EQ(readSubjectTable(layout).getVariables("s1").getValue("group"), "old");
  EXPECT_EQ(loadStudy(layout.root).sessions.at(1).record.trials.at(0).variables.getValue("group"), "new");
}

TEST_F(RecordingImport, SpellingsOfOneIdAreOneSubject) {
  importFiles({writeSamples("ab 1.csv", 10), writeSamples("AB1.csv", 20)});
  options.subject = "Ab\u00a01";
  importFiles({writeSamples("other.csv", 30)});
  EXPECT_THAT(listSessionNames(), ElementsAre("ab 1/1", "ab 1/2", "ab 1/3"));
  EXPECT_EQ(deleteSubjectData(layout, "aB1").session_count, 3);
}

TEST_F(RecordingImport, RecognisesCompressedAndReencodedCopies) {
  const Path original = writeSamples("a.csv", 10);
  const Path crlf_copy =
      directory.writeFile("b.csv", QByteArray::fromStdString(readBytes(original)).replace("\n", "\r\n").toStdString());
  EXPECT_EQ(importFiles({compressFile(original), crlf_copy}).new_scanpath_count, 1);
  EXPECT_EQ(importFiles({original}).existing_scanpath_count, 1);
  EXPECT_THAT(listSessionNames(), ElementsAre("a/1"));
}

TEST_F(RecordingImport, RecognisesSessionsThatAreIdentifiedByStoredBytes) {
  const Path original = writeSamples("a.csv", 10);
  const Path compressed = compressFile(original);
  importFiles({original});
  const Session session = loadStudy(layout.root).sessions.at(0);
  for (const Path& imported_file : {original, compressed}) {
    // The header of format version 1.
    SessionRecord record = session.record;
    record.header.content_hash.clear();
    record.header.uuid = QUuid::createUuidV5(QUuid(), QString::fromStdString(computeFileHash(imported_file) + "/0"))
                             .toString(QUuid::WithoutBraces)
                             .toStdString();
    std::filesystem::remove_all(layout.getSessionsDirectory());
    SessionFile::create(layout.getSessionsDirectory(), record);
    EXPECT_EQ(importFiles({original, compressed}).new_scanpath_count, 0) << imported_file;
  }
}

TEST_F(RecordingImport, RecognisesSessionsWithoutContentHashByTheirGaze) {
  const std::vector files{writeSamples("a.csv", 10), writeFixations("b.csv", "b,1.png,10,10,200\n")};
  importFiles(files);
  const Study study = loadStudy(layout.root);
  for (const Session& session : study.sessions) {
    const SessionBatch batch{.samples = loadSamples(study, session)};
    SessionRecord record = session.record;
    record.header.content_hash.clear();
    record.header.uuid = QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString();
    std::filesystem::remove(session.path);
    SessionFile(SessionFile::create(layout.getSessionsDirectory(), record), SessionFile::Mode::BulkInsert)
        .appendBatch(batch);
  }
  EXPECT_EQ(importFiles(files).new_scanpath_count, 0);
  EXPECT_EQ(importFiles({writeSamples("a.csv", 11), writeFixations("b.csv", "b,1.png,11,10,200\n")}).new_scanpath_count,
            2);
}

TEST_F(RecordingImport, SkipsWithdrawnAndKnownSubjectsOfAnExtendedTable) {
  const std::string rows = "s1,a,10,10,200\ns2,a,10,10,200\n";
  importFiles({writeFixations("all.csv", rows)});
  deleteSubjectData(layout, "s1");
  const ImportSummary summary =
      importFiles({writeFixations("all.csv", "s0,a,30,30,200\n" + rows), writeSamples("S1.csv", 10)});
  EXPECT_THAT(summary.warnings, Contains(HasSubstr("subject s1 has withdrawn")));
  EXPECT_THAT(listSessionNames(), ElementsAre("s0/1", "s2/1"));
}

TEST_F(RecordingImport, MissingImagesOfOneNameAreDistinguishedByDirectory) {
  importFiles({writeFixations("a.csv", "s1,day/1.png,10,10,200\n")});
  importFiles({writeFixations("b.csv", "s2,night/1.png,10,10,200\ns2,C:\\lab\\Day\\1.png,10,10,200\n")});
  EXPECT_THAT(listPresentedImages(), ElementsAre("1-blank.png", "1-blank-2.png", "1-blank.png"));
}

TEST_F(RecordingImport, FindsImagesOfOneNameByTheirDirectories) {
  writeUniformImage("set/day/1.png", Qt::white);
  writeUniformImage("set/night/1.png", Qt::black);
  writeUniformImage("set/1.png", Qt::red);
  options = {
      .screen = options.screen, .image_directory = directory / "set", .placement_mode = ImagePlacementMode::Fill};
  const std::string rows = "s1,D:/x/day/1.png,10,10,200\ns1,D:/x/night/1.png,10,10,200\n";
  EXPECT_ERROR(importFiles({writeFixations("a.csv", rows + "s1,D:/x/dusk/1.png,10,10,200\n")}),
               "dusk/1.png cannot be found");
  importFiles({writeFixations("a.csv", rows)});
  EXPECT_THAT(listPresentedImages(), ElementsAre("1.png", "1-2.png"));
  EXPECT_EQ(readImage(layout.getStimuliDirectory() / "1-2.png").pixelColor(0, 0), QColor(Qt::black));
  options.image_directory.clear();
  EXPECT_ERROR(importFiles({writeFixations("b.csv", "s2,night/1.png,10,10,200\n")}), "cannot be found");
}

TEST_F(RecordingImport, StimuliContainNoSubjectId) {
  for (const std::string id : {"zk4410", "zk5520"}) {
    const std::string aoi_line = std::format("MSG\t100 !V IAREA RECTANGLE 1 0 0 50 50 face_{}\n", id);
    importFiles({writeBinocularAsc(id + ".asc", id + "-first", aoi_line)});
  }
  options.subject = "s3";
  importFiles({writeBinocularAsc("zk6630.asc", "1", "MSG\t100 !V IMGLOAD FILL zk6630/ZK6630_portrait.png\n")});
  EXPECT_THAT(listPresentedImages(),
              ElementsAre("portrait-blank.png", "trial-first-blank.png", "trial-first-blank.png"));
  for (const Path& file : std::filesystem::directory_iterator(layout.getStimuliDirectory()))
    EXPECT_THAT(readBytes(file), Not(testing::ContainsRegex("zk[0-9]{4}"))) << file;
}

TEST(SubjectIdFilter, RemovesCommonIdOnlyFromMajorityOfNames) {
  const auto remove_id = [](const std::string& id, const std::string& name, std::set<std::string> other_names) {
    other_names.insert(name);
    return SubjectIdFilter(std::array{SubjectIdFilter::Id{id}}, other_names).removeIds(name);
  };
  EXPECT_EQ(remove_id("s1", "S1_a", {"s1_b", "practice"}), "a");
  EXPECT_EQ(remove_id("s1", "s1_a", {"s2_a", "s3_a"}), "s1_a");
  EXPECT_EQ(remove_id("s1", "s12_pos1", {}), "s12_pos1");
  EXPECT_EQ(remove_id("s1", "s1", {}), "s1");
  EXPECT_EQ(remove_id("1", "1_2", {"1_3"}), "1_2");
  EXPECT_EQ(remove_id("4410", "441007", {"441008"}), "07");
  EXPECT_EQ(remove_id("zk 4410", "a-zk4410-b", {"c", "d"}), "a-b");
}

TEST_F(RecordingImport, RemovesStagingDirectoryOfKilledImport) {
  const Path leftover = "study/.staging-0123456789abcdef0123456789abcdef/sessions/a_1_01234567.sqlite";
  for (const double x : {10.0, 20.0}) {  // Into an empty directory, and into a study.
    directory.writeFile(leftover, "partial");
    EXPECT_EQ(importFiles({writeSamples("a.csv", x)}).new_scanpath_count, 1);
    EXPECT_FALSE(std::filesystem::exists(directory / leftover));
  }
}

TEST_F(RecordingImport, RepeatedImportCorrectsDistanceAndRetainsEdits) {
  const Path file = writeSamples("a.csv", 10);
  importFiles({file});
  const std::string uuid = loadStudy(layout.root).sessions.at(0).record.header.uuid;
  writeTrialCorrections(layout, uuid, {{.trial_number = 1, .reason = "cough"}});
  Stimulus stimulus = readStimulus(layout.getStimuliDirectory() / "trial-1-blank.png");
  stimulus.aois = {{"cup", "", "", "", Box{0, 0, 50, 150}}};
  writeAoiFile(stimulus);
  const auto contents_before = hashDirectoryFiles(layout.root);
  EXPECT_EQ(importFiles({file}).corrected_session_count, 0);
  EXPECT_EQ(hashDirectoryFiles(layout.root), contents_before);

  options = {.screen = {.distance_mm = 900}};
  EXPECT_THAT(importFiles({file}).warnings, Contains(HasSubstr("--distance-mm from 600 to 900")));
  const Study study = loadStudy(layout.root);
  ASSERT_EQ(study.sessions.size(), 1);
  const Viewing& viewing = study.sessions[0].viewings.at(0);
  EXPECT_NEAR(viewing.px_per_degree.value(), 31.417, 1e-3);  // 2 * 900 mm * tan(0.5 deg) * 2 px per mm.
  EXPECT_THAT(viewing.formatExclusion(), HasSubstr("cough"));
  EXPECT_NEAR(viewing.fixations.at(0).position_px.x, 10, 1e-3);
  EXPECT_EQ(study.stimuli.at("trial-1-blank.png").aois, stimulus.aois);
  EXPECT_EQ(study.settings.screen.value().distance_mm, 900);
}

TEST_F(RecordingImport, CorrectedDistanceMovesGazeThatWasRecordedInDegrees) {
  options.read_options.mapping = {.position_unit = PositionUnit::Degrees, .origin = Origin::Centre};
  const Path file = writeSamples("a.csv", 10, 0);
  importFiles({file});
  options.screen.distance_mm = 300;
  importFiles({file});
  EXPECT_NEAR(getFirstFixationPx().x, 499.5 + 105.796, 1e-2);  // 300 mm * tan(10 deg) * 2 px per mm.
}

TEST_F(RecordingImport, RepeatedImportCorrectsPlacementAndResolution) {
  writeUniformImage("cat.png", Qt::white);
  const Path file = writeFixations("a.csv", "s1,cat.png,450,250,200\ns1,dog.png,10,10,200\n");
  options.placement_mode = ImagePlacementMode::TopLeft;
  importFiles({file});
  Stimulus blank = readStimulus(layout.getStimuliDirectory() / "dog-blank.png");
  blank.aois = {{"nose", "", "", "", Box{0, 0, 50, 150}}};
  writeAoiFile(blank);
  options.placement_mode = ImagePlacementMode::Centre;
  importFiles({file});
  EXPECT_EQ(getFirstFixationPx(), (Point{50, 50}));  // The image's corner is at (400, 200).
  options.screen.width_px = 800;
  importFiles({file});
  EXPECT_EQ(getFirstFixationPx(), (Point{150, 50}));
  const Stimulus corrected_blank = loadStudy(layout.root).stimuli.at(listPresentedImages().at(1));
  EXPECT_EQ(corrected_blank.size_px, (Size{800, 500}));
  EXPECT_EQ(corrected_blank.aois, blank.aois);
}

TEST_F(RecordingImport, RejectsDistanceUnder100Mm) {
  options.screen.distance_mm = 65;
  EXPECT_ERROR(importFiles({writeSamples("a.csv", 10)}), "--distance-mm is 65");
  EXPECT_FALSE(std::filesystem::exists(layout.root));
}

TEST_F(RecordingImport, LowRateIsReportedAndSamplesAreStored) {
  EXPECT_THAT(importFiles({writeSamples("a.csv", 10, 100, 125)}).warnings, Contains(HasSubstr("rate is 8 Hz")));
  const Study study = loadStudy(layout.root);
  EXPECT_EQ(loadGaze(study, study.sessions.at(0)).size(), 8);
}

TEST_F(RecordingImport, FailsWithoutUsableGaze) {
  const Path off_screen = writeSamples("a.csv", 4000, 3000);
  EXPECT_ERROR(importFiles({off_screen}), "250 of 250 positions are outside the screen");
  EXPECT_ERROR(importFiles({writeSamples("b.csv", std::nan(""), std::nan(""))}), "gaze");
  EXPECT_FALSE(std::filesystem::exists(layout.root));
  EXPECT_THAT(importFiles({off_screen, writeSamples("c.csv", 10)}).warnings, Contains(HasSubstr("no usable gaze")));
}

TEST_F(RecordingImport, RejectsOverlappingFixationsOfOneEye) {
  const Path file =
      directory.writeFile("a.asc",
                          "MSG\t1 DISPLAY_COORDS 0 0 999 499\nSTART\t100 \tLEFT\tEVENTS\n"
                          "EFIX L 100\t398\t300\t10.0\t10.0\t900\nEFIX L 150\t448\t300\t90.0\t90.0\t900\nEND\t500\n");
  EXPECT_ERROR(importFiles({file}), "1 of 2 fixations overlap");
}

TEST_F(RecordingImport, ReportsMappingAndUnusedColumns) {
  const Path file = directory.writeFile("a.csv", "time_ms,x_px,y_px,head_z\n0,10,20,601\n4,11,20,602\n8,12,20,603\n");
  EXPECT_THAT(importFiles({file}).column_reports,
              ElementsAre(testing::AllOf(HasSubstr("x=x_px"), HasSubstr("unused columns: head_z"))));
}

TEST(CoordinateSystem, ConvertsScreenRelativeUnits) {
  const ScreenGeometry screen{{1000, 500}, 500, 250, 600};
  const auto convert_to_px = [&](PositionUnit unit, Point position) {
    return CoordinateSystem{unit, Origin::Centre}.toScreenPx(position, screen);
  };
  EXPECT_EQ(convert_to_px(PositionUnit::ScreenHeights, {0.5, 0.25}), (Point{749.5, 124.5}));
  EXPECT_EQ(convert_to_px(PositionUnit::HalfScreens, {0.5, -1}), (Point{749.5, 499.5}));
  EXPECT_EQ(convert_to_px(PositionUnit::Centimetres, {-10, 1}), (Point{299.5, 229.5}));
}

TEST(CoordinateSystem, FromScreenPxInvertsToScreenPx) {
  const ScreenGeometry screen{{1280, 1024}, 376, 290, 650};
  Random random(7);
  for (const std::string_view unit : kPositionUnits.names) {
    for (const std::string_view origin : kOrigins.names) {
      const CoordinateSystem system{kPositionUnits.parse(unit, "unit"),
                                    kOrigins.parse(origin, "origin"),
                                    {random.sampleUniform(-20, 20), random.sampleUniform(-20, 20)}};
      const Point position{random.sampleUniform(-20, 20), random.sampleUniform(-20, 20)};
      EXPECT_LT(distance(system.fromScreenPx(system.toScreenPx(position, screen), screen), position), 1e-9)
          << unit << ' ' << origin;
    }
  }
}

}  // namespace
}  // namespace gazewright::inline core
