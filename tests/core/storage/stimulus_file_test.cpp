#include "core/storage/stimulus_file.h"

#include <gmock/gmock.h>

#include <QImage>
#include <format>

#include "core/base/json.h"
#include "core/base/random.h"
#include "core/storage/aoi_codec.h"
#include "core/storage/images.h"
#include "core/storage/session_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/study_write_lock.h"
#include "tests/support/files.h"
#include "tests/support/rotated_jpeg.h"
#include "tests/support/short_study.h"

namespace gazewright::inline core {
namespace {

TEST(AoiCodec, ErrorNamesAoiAndKey) {
  for (const auto& [entry, message] :
       {std::pair(R"({"name": "a", "box": {"left": 0, "top": 0, "width": "9", "height": 1}})",
                  R"(AOI "a": width is "9", expected a number)"),
        std::pair(R"({"name": "a", "ellipse": {"centre": [1, 2], "major": 3}})",
                  R"(AOI "a": the key minor is missing)"),
        std::pair(R"({"name": "a", "polygon": [[1, 2], [3]]})", R"(AOI "a": a vertex of polygon is [3])"),
        std::pair(R"({"name": "a", "mask": [1, 2]})", R"(AOI "a": mask has 2 numbers)"),
        std::pair(R"({"name": "a", "class": 3, "mask": []})", R"(AOI "a": class is 3)"),
        std::pair(R"({"name": "a"})", R"(AOI "a": it has no box)"), std::pair(R"({"name": 7})", "AOI 1: name is 7"),
        std::pair("{,}", "invalid JSON: parse error at line 1")}) {
    EXPECT_ERROR(parseAoiFile(std::format(R"({{"aois": [{}]}})", entry)), message);
  }
  EXPECT_ERROR(parseAoiFile(std::string(100'000, '[')), "nested more than 64 levels");
}

TEST(AoiCodec, MutatedFileParsesOrThrowsError) {
  const std::string original = formatAoiFile({.size_px = Size{3, 4},
                                              .aois = {{"a", "b", "c", "d", Box{1, 2, 3, 4}, R"({"e":[1]})"},
                                                       {.name = "f", .region = Ellipse{{1, 2}, 4, 3, 5}},
                                                       {.name = "g", .region = Polygon{{{1, 2}, {3, 4}}}},
                                                       {.name = "h", .region = PixelMask{{{1, 2, 3}}}}}});
  ASSERT_EQ(formatAoiFile(parseAoiFile(original)), original);
  Random random(1);
  int rejected_count = 0;
  for (int iteration = 0; iteration < 1000; ++iteration) {
    std::string text = original;
    text[random.sampleIndex(text.size())] = "0e-\"[]{}, x"[random.sampleIndex(11)];
    try {
      const AoiFile file = parseAoiFile(text);
      EXPECT_EQ(parseAoiFile(formatAoiFile(file)).aois, file.aois) << text;
    } catch (const Error& error) {
      EXPECT_FALSE(std::string_view(error.what()).contains("json.exception")) << text;
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 100);
}

class StudyImages : public testing::Test {
 protected:
  // Records that a subject saw each of `images` as it is now.
  void recordViewings(const std::vector<std::string>& images, bool has_pixel_hashes = true) const {
    SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Import})};
    for (const std::string& image : images) {
      const Stimulus stimulus = readStimulus(getImagePath(image));
      const int number = static_cast<int>(record.trials.size()) + 1;
      record.header.plan.push_back({number, image});
      record.trials.push_back(
          {.number = number,
           .status = TrialStatus::Complete,
           .presentations = {{.image = image,
                              .image_hash = stimulus.hash,
                              .placement = {.image_px = stimulus.size_px},
                              .pixel_hash = has_pixel_hashes ? computePixelHash(stimulus.path) : ""}}});
    }
    SessionFile::create(study.getSessionsDirectory(), record);
  }

  [[nodiscard]] Path getImagePath(const std::string& name) const { return study.getStimuliDirectory() / name; }

  void resaveImage(const std::string& name) const {
    QImage image = readImage(getImagePath(name));
    image.setText("Software", "editor");
    writeImage(getImagePath(name), image);
  }

  void setFormatVersion1() const { writeAtomically(study.getSettingsPath(), "format_version = 1\n"); }

  [[nodiscard]] std::vector<std::string> loadExclusions() const {
    const Study loaded = loadStudy(study.root);
    return {std::from_range, loaded.sessions.at(0).viewings | std::views::transform(&Viewing::formatExclusion)};
  }

  TemporaryDirectory directory;
  StudyLayout study = writeShortStudy(directory / "study");
};

TEST_F(StudyImages, MissingImageExcludesOnlyItsViewings) {
  recordViewings({"1a.png", "1b.png"});
  std::filesystem::remove(getImagePath("1a.png"));
  EXPECT_THAT(loadExclusions(), testing::ElementsAre("image missing", ""));
  const Study loaded = loadStudy(study.root);
  EXPECT_THAT(loaded.warnings, testing::ElementsAre(testing::HasSubstr("1a.png: the image is missing")));
  EXPECT_EQ(loaded.stimuli.at("1a.png").aois.size(), 3);
  EXPECT_ERROR(loadStudyDesign(study.root), "1a.png: the image is missing");
}

TEST_F(StudyImages, OnlyChangedPixelsExcludeViewings) {
  recordViewings({"1a.png", "1b.png"});
  const std::string original_hash = computeFileHash(getImagePath("1a.png"));
  resaveImage("1a.png");
  ASSERT_NE(computeFileHash(getImagePath("1a.png")), original_hash);
  QImage changed = readImage(getImagePath("1b.png"));
  changed.setPixel(0, 0, qRgb(1, 2, 3));
  writeImage(getImagePath("1b.png"), changed);
  EXPECT_THAT(loadExclusions(), testing::ElementsAre("", "image changed"));
  EXPECT_TRUE(loadStudy(study.root).stimuli.at("1a.png").isListedIn({original_hash}));
}

TEST_F(StudyImages, MigrationRecordsPixelHashesForEarlierSessions) {
  setFormatVersion1();
  recordViewings({"1a.png"}, false);
  (void)StudyWriteLock(study);
  resaveImage("1a.png");
  EXPECT_THAT(loadExclusions(), testing::ElementsAre(""));
}

TEST_F(StudyImages, ImageOfFormatVersion1KeepsStoredOrientation) {
  setFormatVersion1();
  writeRotatedJpeg(getImagePath("old.jpg"));
  EXPECT_EQ(readImageSize(getImagePath("old.jpg")), (Size{64, 32}));
  recordViewings({"old.jpg"}, false);
  (void)StudyWriteLock(study);
  writeRotatedJpeg(getImagePath("new.jpg"));
  EXPECT_EQ(getImageSize(readImage(getImagePath("old.jpg"))), (Size{64, 32}));
  EXPECT_EQ(getImageSize(readImage(getImagePath("new.jpg"))), (Size{32, 64}));
  EXPECT_THAT(loadExclusions(), testing::ElementsAre(""));

  writeAoiFile(copyStimulusImage(readStimulus(getImagePath("old.jpg")), directory / "copy.jpg"));
  EXPECT_TRUE(ignoresExifOrientation(directory / "copy.jpg"));
  std::filesystem::remove(getImagePath("old.json"));
  EXPECT_THAT(loadExclusions(), testing::ElementsAre("image changed"));
}

TEST_F(StudyImages, BidsExportOfFormatVersion1KeepsStoredOrientation) {
  writeRotatedJpeg(directory / "bids/stimuli/a.jpg", 3);
  for (const int version : {1, 2}) {
    directory.writeFile("bids/sourcedata/gazewright/study.toml", std::format("format_version = {}", version));
    EXPECT_EQ(ignoresExifOrientation(directory / "bids/stimuli/a.jpg"), version == 1);
  }
}

TEST_F(StudyImages, SavingAoisKeepsUnknownKeys) {
  writeAtomically(getImagePath("1a.json"), R"({"source": {"tool": "x"}, "aois": [
    {"name": "a", "salience": [1, 2], "color": [0, 0, 9], "mask": []}]})");
  Stimulus stimulus = readStimulus(getImagePath("1a.png"));
  stimulus.aois.at(0).name = "b";
  writeAoiFile(stimulus);
  const Json saved = Json::parse(readText(getImagePath("1a.json")));
  EXPECT_EQ(saved.at("source"), Json::parse(R"({"tool": "x"})"));
  EXPECT_EQ(saved.at("aois").at(0), Json::parse(R"({"name": "b", "class": "", "colour": "", "shape": "", "mask": [],
                                                    "salience": [1, 2], "color": [0, 0, 9]})"));
}

TEST_F(StudyImages, AttributeSpellingsAreUnifiedAcrossImages) {
  writeAtomically(getImagePath("1a.json"), R"({"aois": [{"Name": "a", "color": "RED ", "class": "Cup", "mask": []}]})");
  const Aoi aoi = loadStudy(study.root).stimuli.at("1a.png").aois.at(0);
  EXPECT_EQ(aoi.colour, "red");
  EXPECT_EQ(aoi.object_class, "Cup");
}

TEST_F(StudyImages, InvalidAoisAreRejectedAsInputButStudyOpens) {
  writeAtomically(getImagePath("1a.json"), R"({"aois": [{"name": "Background", "mask": []},
    {"name": "tray", "box": {"left": 0, "top": 0, "width": -5, "height": 5}}]})");
  EXPECT_ERROR(readStimulus(getImagePath("1a.png")), R"(1a.json: the AOI name "Background" is reserved)");
  const Study loaded = loadStudy(study.root);
  const Stimulus& stimulus = loaded.stimuli.at("1a.png");
  EXPECT_THAT(stimulus.aois, testing::ElementsAre(testing::Field(&Aoi::name, "Background-aoi")));
  EXPECT_THAT(loaded.warnings, testing::ElementsAre(testing::HasSubstr("is reserved"),
                                                    testing::HasSubstr(R"(AOI "tray": width is -5)")));
  writeAoiFile(stimulus);
  EXPECT_ERROR(readStimulus(stimulus.path), R"(AOI "tray": width is -5)");
}

}  // namespace
}  // namespace gazewright::inline core
