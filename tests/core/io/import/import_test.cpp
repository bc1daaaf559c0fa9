#include "core/io/import/import.h"

#include <gmock/gmock.h>

#include <format>

#include "core/io/gaze_sample_csv.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_deletion.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

const ImportOptions lab_options{.screen = {.width_mm = 400, .height_mm = 300, .distance_mm = 600}};

void writeTestImage(const Path& path) {
  QImage image(200, 100, QImage::Format_RGB32);
  image.fill(Qt::darkGreen);
  writeImage(path, image);
}

// Writes one trial that shows cat.png at scale 2, with fixations at (300, 250) and (500, 350).
Path writeAsc(const TemporaryDirectory& directory, const Path& name,
              std::string_view image_message = "!V IMGLOAD CENTER cat.png 400 300 400 200") {
  std::string text = std::format(
      "MSG\t1 DISPLAY_COORDS 0 0 799 599\nMSG\t990 TRIALID 3\nSTART\t1000 \tLEFT\tSAMPLES\tEVENTS\nMSG\t1000 {}\n"
      "MSG\t1000 !V IAREA RECTANGLE 1 280 230 320 270 ear\nMSG\t1000 !V TRIAL_VAR name Ada\n",
      image_message);
  for (int time_ms = 1000; time_ms < 1800; time_ms += 2) {
    const double saccade_fraction = std::clamp((time_ms - 1400) / 40.0, 0.0, 1.0);
    text +=
        std::format("{}\t{:.1f}\t{:.1f}\t900.0\n", time_ms, 300 + 200 * saccade_fraction, 250 + 100 * saccade_fraction);
  }
  writeTestImage(directory / "cat.png");
  return directory.writeFile(name, text + "EFIX L 1010\t1390\t382\t302.0\t252.0\t900\nEND\t1800\n");
}

Study importAndLoadStudy(const Path& study_directory, const Path& source, const ImportOptions& options = lab_options) {
  importIntoStudy(study_directory, {&source, 1}, options);
  return loadStudy(study_directory);
}

const std::vector<Fixation>& getFirstScanpath(const Study& study) {
  return study.sessions.at(0).viewings.at(0).fixations;
}

TEST(Import, ConvertsGazeAndAoisToImagePixels) {
  const TemporaryDirectory directory;
  const Path asc_path = writeAsc(directory, "ada.asc");
  const Study study = importAndLoadStudy(directory / "ours", asc_path);
  ASSERT_EQ(getFirstScanpath(study).size(), 2);
  // The image origin is at (200, 200), so x = (300 + 0.5 - 200) / 2 - 0.5 = 49.75.
  EXPECT_LT(distance(getFirstScanpath(study)[0].position_px, {49.75, 24.75}), 0.1);
  EXPECT_EQ(findAoiIndex(study.stimuli.at("cat.png").aois, getFirstScanpath(study)[0].position_px, 0), 0);
  EXPECT_EQ(study.sessions[0].record.trials[0].number, 3);

  ImportOptions options = lab_options;
  options.fixation_source = FixationSource::Vendor;
  EXPECT_THAT(getFirstScanpath(importAndLoadStudy(directory / "vendor", asc_path, options)),
              testing::ElementsAre(Fixation{{50.75, 25.75}, 10, 382, 900}));
  EXPECT_EQ(deleteSubjectData(study.layout, "ada").session_count, 1);
}

TEST(Import, ReportsOptionForMissingParameter) {
  const TemporaryDirectory directory;
  const Path study = directory / "study";
  EXPECT_ERROR(importAndLoadStudy(study, writeAsc(directory, "a.asc"), {}),
               "give --width-mm, --height-mm, --distance-mm");
  EXPECT_ERROR(importAndLoadStudy(study, writeAsc(directory, "b.asc", "!V IMGLOAD FILL dog.png")),
               "dog.png cannot be found; give --images");
  ImportOptions options = lab_options;
  options.read_options.image_message_pattern = "show";
  const Path message_asc_path = writeAsc(directory, "c.asc", "show CAT");
  EXPECT_ERROR(importAndLoadStudy(study, message_asc_path, options), "give --place");
  EXPECT_FALSE(std::filesystem::exists(study));
  options.placement_mode = ImagePlacementMode::Fill;
  EXPECT_EQ(importAndLoadStudy(study, message_asc_path, options)
                .sessions.at(0)
                .record.trials[0]
                .presentations[0]
                .placement.displayed_px,
            (Size{800, 600}));
}

TEST(Import, IsAtomicAndIdempotent) {
  const TemporaryDirectory directory;
  const Path study = importAndLoadStudy(directory / "study", writeAsc(directory, "ada.asc")).layout.root;
  const auto contents_before = hashDirectoryFiles(study);
  const std::array valid_and_invalid_files{writeAsc(directory, "bob.asc", "hello"),
                                           directory.writeFile("eve.edf", "SR_RESEARCH_1000FILE")};
  EXPECT_ERROR(importIntoStudy(study, valid_and_invalid_files, lab_options), "edf2asc");
  EXPECT_EQ(importIntoStudy(study, std::array{writeAsc(directory, "copy.asc")}, {}).existing_scanpath_count, 1);
  EXPECT_EQ(hashDirectoryFiles(study), contents_before);
}

TEST(Import, ReadingFixationsHitWordAois) {
  SKIP_WITHOUT_SHARED_DATA();
  const TemporaryDirectory directory;
  const Study study = importAndLoadStudy(directory / "study", getSharedDataPath("formats/eyelink/reading"));
  EXPECT_EQ(std::pair(study.sessions.size(), study.stimuli.size()), (std::pair<std::size_t, std::size_t>(3, 16)));
  double fixation_count = 0;
  double aoi_hit_count = 0;
  for (const Session& session : study.sessions) {
    for (const Viewing& viewing : session.viewings) {
      for (const Fixation& fixation : viewing.fixations) {
        ++fixation_count;
        aoi_hit_count +=
            findAoiIndex(study.stimuli.at(session.getPresentation(viewing).image).aois, fixation.position_px, 0) ? 1
                                                                                                                 : 0;
      }
    }
  }
  EXPECT_GT(fixation_count, 500);
  EXPECT_GT(aoi_hit_count / fixation_count, 0.85);
}

std::string encodeUtf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char character : text) bytes += {character, '\0'};
  return bytes;
}

// Returns `canonical` as spreadsheets and editors may save it. It must contain "." only in numbers.
std::vector<std::string> makeCsvVariants(const std::string& canonical) {
  const QString text = QString::fromStdString(canonical);
  const QString header = text.section('\n', 0, 0);
  QString reordered;
  for (const QString& line : text.split('\n', Qt::SkipEmptyParts))
    reordered += line.section(',', 1) + ',' + line.section(',', 0, 0) + '\n';
  return {QString(text).replace(',', ';').replace('.', ',').toStdString(),
          "\xEF\xBB\xBF" + canonical,
          encodeUtf16(canonical),
          QString(text).replace("\n", "\r\n").toStdString(),
          QString(text).replace(header, header.toUpper()).toStdString(),
          reordered.toStdString(),
          QString(text).replace("\n", "\n\n,,\n").toStdString(),
          "Pilot, day 2\n" + canonical};
}

TEST(InputVariants, CsvVariantsGiveIdenticalResults) {
  const TemporaryDirectory directory;
  writeTestImage(directory / "data/images/cat.png");
  const auto fixations = makeCsvVariants("image,subject,index,x_px,y_px,duration_ms\ncat,s1,0,10.5,20.25,200\n");
  const auto objects = makeCsvVariants("image,object,left,top,width,height\ncat,ear,1.5,2,30,40\n");
  const auto samples = makeCsvVariants("time_ms,x_px,y_px\n0.5,10.5,20\n2.5,,\n");
  const auto trials = makeCsvVariants("trial,scene_a,practice\n4,cat,1\n");
  for (std::size_t variant_index = 0; variant_index < fixations.size(); ++variant_index) {
    SCOPED_TRACE(variant_index);
    directory.writeFile("data/fixations.csv", fixations[variant_index]);
    directory.writeFile("data/objects.csv", objects[variant_index]);
    const Study study = importAndLoadStudy(directory / std::to_string(variant_index), directory / "data");
    EXPECT_THAT(getFirstScanpath(study), testing::ElementsAre(Fixation{{10.5, 20.25}, {}, 200}));
    EXPECT_THAT(study.stimuli.at("cat.png").aois, testing::ElementsAre(Aoi{"ear", "", "", "", Box{1.5, 2, 30, 40}}));
    EXPECT_THAT(readTrialList(directory.writeFile("trials.csv", trials[variant_index])),
                testing::ElementsAre(Trial{.number = 4, .scene_a = "cat", .practice = true}));
    const Path table = directory.writeFile("samples.csv", samples[variant_index]);
    std::vector<GazeSample> gaze = readGazeSamples(table);
    (void)readRecordingFile(table, {}, [&](std::size_t, const TrackerSample& sample) {
      gaze.push_back({sample.time_ms, sample.getEye(Eye::Mean).position});
    });
    ASSERT_EQ(gaze.size(), 4);
    for (const std::size_t start_index : {0, 2}) {
      EXPECT_EQ(std::tuple(gaze[start_index].time_ms, gaze[start_index].position_px, gaze[start_index + 1].position_px),
                std::tuple(0.5, Point{10.5, 20}, std::optional<Point>()));
    }
  }
}

TEST(InputVariants, StudyTomlParsesOrReportsCause) {
  const TemporaryDirectory directory;
  const auto read_margin_deg = [&](const std::string& text) {
    directory.writeFile("study.toml", text);
    return readSettings({directory.getPath()}).analysis.aoi_margin_deg;
  };
  const std::string canonical = "format_version = 1\r\n\r\n[Analysis]\r\nAOI_margin_deg = 0.5\r\n";
  for (const std::string& text : {canonical, "\xEF\xBB\xBF" + canonical, encodeUtf16(canonical)})
    EXPECT_EQ(read_margin_deg(text), 0.5);
  EXPECT_EQ(read_margin_deg("FORMAT_VERSION = 1\n[analysis]\naoi_margin_deg = 0.5\n"), 0.5);
  EXPECT_ERROR(read_margin_deg("format_version = 1\n[analysis]\naoi_margin_deg = 0,5\n"),
               "a point as its decimal mark");
  EXPECT_ERROR(read_margin_deg("My study\n" + canonical), "starts with #");
}

}  // namespace
}  // namespace gazewright::inline core
