// Tests of the XDF, ioHub, Pupil surface, PyGaze, OGAMA and JSON readers. Most inputs are the fuzzer's seeds.

#include <gmock/gmock.h>

#include <format>
#include <map>
#include <ranges>

#include "core/base/csv_reader.h"
#include "core/io/readers/iohub.h"
#include "tests/support/binary_recordings.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

struct ParsedFile : RecordingFile {
  std::vector<TrackerSample> samples;

  [[nodiscard]] SampleListener makeListener() {
    return [this](std::size_t, const TrackerSample& sample) { samples.push_back(sample); };
  }
};

ReadOptions parseAssignments(std::initializer_list<std::string_view> assignments) {
  ReadOptions options;
  for (const std::string_view assignment : assignments) options.mapping.applyAssignment(assignment);
  return options;
}

ParsedFile parseFile(const Path& path, const ReadOptions& options = {}) {
  ParsedFile file;
  static_cast<RecordingFile&>(file) = readRecordingFile(path, options, file.makeListener());
  return file;
}

ParsedFile parseBytes(std::string_view bytes, const ReadOptions& options = {}) {
  const TemporaryDirectory directory;
  return parseFile(directory.writeFile("input", bytes), options);
}

std::string loadSeed(const Path& name) { return readBytes(Path(FUZZ_SEEDS) / name); }

// Form feeds in `bytes` separate the contents of `file_names`. Returns the path of the first file.
Path writeSections(const TemporaryDirectory& directory, std::string_view bytes, const std::vector<Path>& file_names) {
  for (const auto& [name, section] : std::views::zip(file_names, std::views::split(bytes, '\f'))) {
    directory.writeFile(name, std::string_view(section));
  }
  return directory / file_names.front();
}

auto hasOptionHint(const char* option) { return ElementsAre(Field(&MissingParameter::option_hint, HasSubstr(option))); }

TEST(OpenFormats, RealFilesMatchReferenceValues) {
  SKIP_WITHOUT_SHARED_DATA();
  CsvReader expected(getSharedDataPath("formats/more/expected.csv"), {"file", "samples"});
  const auto get_expected = [&](const std::string& name) {
    return expected.getRequiredNumber(expected.findColumn(name));
  };
  while (expected.readRow()) {
    const std::string name(expected.getText(expected.findColumn("file")));
    SCOPED_TRACE(name);
    // With pixels as the unit, the positions are those in the file.
    const ParsedFile file =
        parseFile(getSharedDataPath("formats/more/" + name), parseAssignments({"position_unit=px"}));
    double sample_count = 0;
    double lost_sample_count = 0;
    for (const Recording& recording : file.recordings) {
      sample_count += static_cast<double>(recording.sample_count);
      lost_sample_count += static_cast<double>(recording.lost_sample_count);
    }
    EXPECT_EQ(sample_count, get_expected("samples"));
    EXPECT_EQ(lost_sample_count, get_expected("lost_samples"));
    EXPECT_EQ(file.rejection_reason.contains("scene camera"), name.contains("pupil_capture"));
    EXPECT_EQ(file.rejection_reason.empty(), !name.contains("pupil_capture"));
    std::vector<Point> positions;
    for (const TrackerSample& sample : file.samples) {
      if (const auto position = sample.getEye(Eye::Mean).position) positions.push_back(*position);
    }
    ASSERT_FALSE(positions.empty());
    for (const auto& [column, actual] : std::map<std::string, double>{{"first_valid_x", positions.front().x},
                                                                      {"first_valid_y", positions.front().y},
                                                                      {"last_valid_x", positions.back().x},
                                                                      {"last_valid_y", positions.back().y}}) {
      EXPECT_NEAR(actual, get_expected(column), 1e-5 * std::abs(actual)) << column;
    }
  }
}

TEST(OpenFormats, RejectsFilesAboveTheSizeLimit) {
  const TemporaryDirectory directory;
  const std::string padding(1 << 17, '\n');
  for (const std::string& prefix :
       {std::string("XDF:"), std::string("\x89HDF\r\n\x1a\n"), loadSeed("json-scanpaths/array.json"),
        loadSeed("ogama/raw.txt"), loadSeed("pygaze/tobii.tsv"), loadSeed("pupil-surface/player_fixations.csv")}) {
    const Path path = directory.writeFile("sparse", prefix + padding);
    std::filesystem::resize_file(path, 101'000'000'000);
    EXPECT_ERROR(readRecordingFile(path), "file size is 101.0 GB, and the limit");
  }
}

TEST(XdfReader, AppliesClockOffsetsAndDeducesTimestamps) {
  const ParsedFile file = parseBytes(loadSeed("xdf/gaze_and_markers.xdf"), {.trial_start_pattern = "^Go"});
  ASSERT_EQ(file.samples.size(), 2);
  EXPECT_EQ(file.samples[0].time_ms, 1500);
  EXPECT_DOUBLE_EQ(file.samples[1].time_ms, 1510);
  EXPECT_EQ(file.samples[0][Eye::Left].position, (Point{100, 200}));
  EXPECT_EQ(file.samples[0][Eye::Left].pupil_size, 3);
  EXPECT_EQ(file.recordings[0].pupil_unit, PupilUnit::Millimetres);
  EXPECT_EQ(file.recordings[0].lost_sample_count, 1);
  EXPECT_THAT(file.first_messages, ElementsAre("Go 1", "7"));
  EXPECT_THAT(file.recordings[0].trials, ElementsAre(Field(&RecordedTrial::start_ms, 1500)));
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("position_unit=px,origin=top-left")));
}

TEST(XdfReader, InterpolatesClockDriftAndIgnoresAnOutlier) {
  std::string bytes =
      "XDF:" + makeXdfGazeHeader(1, "Tracker", {"x", "y"}) + makeXdfSamples(1, {{2.5, 9, 9}, {22.5, 9, 9}});
  for (const auto& [time_s, offset_s] :
       std::map<double, double>{{0, 1}, {5, 2}, {10, 2}, {15, 2}, {20, 50}, {25, 2}, {30, 2}}) {
    bytes += makeXdfChunk(4, 1, packBytes(time_s, offset_s));
  }
  EXPECT_THAT(parseBytes(bytes).samples,
              ElementsAre(Field(&TrackerSample::time_ms, 4000), Field(&TrackerSample::time_ms, 24'500)));
  EXPECT_THAT(parseBytes(bytes + makeXdfChunk(4, 1, packBytes(1.0, 40.0))).rejection_reason, HasSubstr("was reset"));
}

TEST(XdfReader, SortsOverlappingChunks) {
  const ParsedFile file = parseBytes("XDF:" + makeXdfGazeHeader(1, "Tracker", {"x", "y"}) +
                                     makeXdfSamples(1, {{1, 9, 9}, {1.5, 9, 9}}) + makeXdfSamples(1, {{1.25, 8, 8}}));
  ASSERT_EQ(file.samples.size(), 3);
  EXPECT_EQ(file.samples[1].time_ms, 1250);
}

TEST(XdfReader, RecognisesEyelinkLabelsAndSentinels) {
  const ParsedFile file = parseBytes(
      "XDF:" + makeXdfGazeHeader(1, "EyeLink", {"leftEyeX", "leftEyeY", "rightEyeX", "rightEyeY", "leftPupilArea"}) +
      makeXdfSamples(1, {{1, 10, 20, 0, 0, 900}, {2, -32768, -32768, 30, 40, 0}}));
  EXPECT_EQ(file.samples.at(0).getEye(Eye::Mean).position, (Point{10, 20}));
  EXPECT_EQ(file.samples.at(1).getEye(Eye::Mean).position, (Point{30, 40}));
  EXPECT_EQ(file.samples[0][Eye::Left].pupil_size, 900);
}

TEST(XdfReader, RequiresTheUnitOfSmallPositions) {
  const std::string bytes = loadSeed("xdf/no_metadata.xdf");
  EXPECT_THAT(parseBytes(bytes).missing_parameters, hasOptionHint("position_unit"));
  EXPECT_THAT(parseBytes(bytes, parseAssignments({"position_unit=fraction"})).missing_parameters, IsEmpty());
}

TEST(XdfReader, RequiresAMappingForTwoGazeStreams) {
  const std::string bytes = "XDF:" + makeXdfGazeHeader(1, "A", {"x", "y"}) + makeXdfGazeHeader(2, "B", {"x", "y"}) +
                            makeXdfSamples(1, {{1, 10, 20}}) + makeXdfSamples(2, {{1, 30, 40}});
  EXPECT_THAT(parseBytes(bytes).missing_parameters, hasOptionHint("x=STREAM:CHANNEL"));
  EXPECT_EQ(parseBytes(bytes, parseAssignments({"x=B:x", "y=2:2"})).samples.at(0)[Eye::Mean].position, (Point{30, 40}));
}

TEST(XdfReader, RejectsSceneCameraGaze) {
  const std::string bytes = "XDF:" + makeXdfGazeHeader(1, "Lab_Neon Gaze", {"x", "y"}) + makeXdfSamples(1, {{1, 5, 6}});
  EXPECT_THAT(parseBytes(bytes).rejection_reason, HasSubstr("scene camera"));
  EXPECT_THAT(parseBytes(bytes, parseAssignments({"x=1", "y=2"})).rejection_reason, HasSubstr("scene camera"));
}

TEST(XdfReader, ReportsTheOffsetOfATruncatedOrCorruptChunk) {
  const std::string bytes = "XDF:" + makeXdfGazeHeader(1, "A", {"x", "y"}) + makeXdfSamples(1, {{1, 10, 20}});
  const std::string location = std::format("at byte {}", bytes.size());
  const ParsedFile file = parseBytes(bytes + makeXdfSamples(1, {{2, 10, 20}}).substr(0, 20));
  EXPECT_EQ(file.samples.size(), 1);
  EXPECT_THAT(file.warnings, Contains(HasSubstr("truncated " + location)));
  EXPECT_ERROR(parseBytes(bytes + makeXdfSamples(1, {{2, 10}})), location + ": field size is 8 bytes");
  EXPECT_ERROR(parseBytes(bytes + makeXdfSamples(7, {})), location + ": stream 7 has no header");
  EXPECT_ERROR(parseBytes(bytes + makeXdfChunk(2, 2, "<info><name>")), location + ": invalid XML");
  EXPECT_ERROR(parseBytes(bytes + packBytes('\x08', std::uint64_t{1} << 60)), "the limit is 1 GB");
}

ParsedFile parseIohubSeed() {
  const TemporaryDirectory directory;
  writeSections(directory, loadSeed("iohub/tables.txt"),
                {"session_meta_data.tsv", "MessageEvent.tsv", "BinocularEyeSampleEvent.tsv",
                 "MonocularEyeSampleEvent.tsv", "FixationEndEvent.tsv", "EXP_CV_1.tsv"});
  ParsedFile file;
  const ReadOptions options;
  const SampleListener listener = file.makeListener();
  RecordingBuilder builder({}, options, listener, {});
  readIohubTables(directory.getPath(), builder);
  static_cast<RecordingFile&>(file) = builder.buildFile();
  return file;
}

TEST(IohubReader, MergesSampleTablesAndRepairsImpossibleTimes) {
  const ParsedFile file = parseIohubSeed();
  ASSERT_EQ(file.samples.size(), 4);
  EXPECT_EQ(file.samples[0][Eye::Left].position, (Point{0.5, 0.5}));
  EXPECT_EQ(file.samples[0][Eye::Right].pupil_size, 3);
  EXPECT_EQ(file.samples[1][Eye::Left].position, (Point{0.1, 0.2}));
  EXPECT_EQ(file.samples[2].time_ms, 1600);
  EXPECT_FALSE(file.samples[2].getEye(Eye::Mean).position);
  EXPECT_FALSE(file.samples[3][Eye::Left].position);  // Its status is 255, and its pupil size 0.
  EXPECT_NEAR(file.samples[3][Eye::Right].position.value().x, 3.99352, 1e-5);  // atan(4 degrees in radians).
}

TEST(IohubReader, ReadsSessionsTrialsAndFixations) {
  const ParsedFile file = parseIohubSeed();
  ASSERT_THAT(file.recordings, ElementsAre(Field(&Recording::subject, "Ada"), Field(&Recording::subject, "b")));
  const Recording& recording = file.recordings[0];
  EXPECT_EQ(recording.screen.width_px, 800);
  EXPECT_EQ(recording.coordinates.origin, Origin::Centre);
  EXPECT_EQ(recording.coordinates.unit, PositionUnit::HalfScreens);
  EXPECT_EQ(recording.trials.at(0).start_ms, 1000);
  EXPECT_EQ(recording.trials[0].variables.getValue("image"), "a.png");
  EXPECT_EQ(recording.trials[0].variables.getValue("group"), "2");
  EXPECT_EQ(recording.fixations.at(0).onset_ms, 1250);
  EXPECT_EQ(recording.fixations[0].eye, Eye::Right);
  EXPECT_THAT(file.first_messages, Contains("Go 1"));
}

std::string makeIohubBytes(double x) {
  const TemporaryDirectory directory;
  writeIohubFile(directory / "a.hdf5", {"session_id", "time", "status", "left_gaze_x", "left_gaze_y", "unused"},
                 {1, 2, 2, x, 0.25, 0, 1, 2.5, 20, x, 0.25, 0});
  return readBytes(directory / "a.hdf5");
}

TEST(IohubReader, RequiresTheWindowUnitUnlessPositionsAreLarge) {
  EXPECT_THAT(parseBytes(makeIohubBytes(0.5)).missing_parameters, hasOptionHint("position_unit"));
  const ParsedFile file = parseBytes(makeIohubBytes(-300));
  EXPECT_THAT(file.missing_parameters, IsEmpty());
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("pixels")));
  EXPECT_EQ(file.samples.at(0)[Eye::Left].position, (Point{-300, 0.25}));
  EXPECT_EQ(file.recordings[0].lost_sample_count, 1);
}

TEST(IohubReader, ThrowsErrorForCorruptFiles) {
  const std::string bytes = makeIohubBytes(0.5);
  EXPECT_ERROR(parseBytes(bytes.substr(0, bytes.size() / 2)), "input: cannot read the file header: truncated file");
  // A datatype message lists each member's name, padded to 8 bytes, and then its offset. libhdf5 1.10 trusts that.
  std::string corrupt_bytes = bytes;
  corrupt_bytes.replace(bytes.find("status") + 8, 4, packBytes(std::uint32_t{0x7000'0000}));
  EXPECT_ERROR(parseBytes(corrupt_bytes), "BinocularEyeSampleEvent");
}

TEST(PupilSurfaceReader, SortsSamplesAndKeepsGazeOutsideTheSurface) {
  const TemporaryDirectory directory;
  const ParsedFile file =
      parseFile(writeSections(directory, loadSeed("pupil-surface/player_gaze.txt"),
                              {"Ada/000/exports/001/surfaces/a.csv", "Ada/000/exports/001/annotations.csv"}));
  ASSERT_EQ(file.samples.size(), 3);
  EXPECT_EQ(file.samples[0][Eye::Mean].position, (Point{0.25, 0.75}));
  EXPECT_EQ(file.samples[1][Eye::Mean].position, (Point{1.5, 0.5}));
  EXPECT_FALSE(file.samples[2][Eye::Mean].position);
  EXPECT_EQ(file.recordings[0].coordinates.origin, Origin::BottomLeft);
  EXPECT_EQ(file.recordings[0].subject, "Ada-000");
  EXPECT_THAT(file.first_messages, ElementsAre("Go 4"));
}

TEST(PupilSurfaceReader, AveragesAFixationOverSceneFrames) {
  const auto fixations = parseBytes(loadSeed("pupil-surface/player_fixations.csv")).recordings[0].fixations;
  ASSERT_EQ(fixations.size(), 2);
  EXPECT_DOUBLE_EQ(fixations[0].position.value().x, 0.3);
  EXPECT_EQ(fixations[0].duration_ms, 200);
  EXPECT_EQ(fixations[1].onset_ms, 10'250);
}

TEST(PupilSurfaceReader, SplitsACloudExportByRecording) {
  const TemporaryDirectory directory;
  const ParsedFile file = parseFile(writeSections(directory, loadSeed("pupil-surface/cloud_gaze.txt"),
                                                  {"gaze.csv", "annotations.csv", "events.csv"}));
  ASSERT_THAT(file.recordings, ElementsAre(Field(&Recording::subject, "r1"), Field(&Recording::subject, "r2")));
  EXPECT_EQ(file.recordings[0].coordinates.origin, Origin::TopLeft);
  EXPECT_EQ(file.recordings[0].rate_hz, 200);
  EXPECT_EQ(file.recordings[1].lost_sample_count, 1);  // A blink.
  EXPECT_THAT(file.first_messages, ElementsAre("Go"));
}

TEST(PygazeReader, ReadsEyeTribeLog) {
  const ParsedFile file = parseBytes(loadSeed("pygaze/eyetribe.tsv"));
  ASSERT_EQ(file.samples.size(), 3);
  EXPECT_EQ(file.samples[0][Eye::Right].position, (Point{120, 220}));
  EXPECT_EQ(file.samples[2].getEye(Eye::Mean).pupil_size, 20);
  EXPECT_EQ(file.recordings[0].lost_sample_count, 1);
  const RecordedTrial& trial = file.recordings[0].trials.at(0);
  EXPECT_EQ(std::pair(trial.start_ms, trial.end_ms), std::pair(1000.0, 1066.0));
  EXPECT_EQ(trial.variables, (Variables{{"colour", "dark red"}}));
}

TEST(PygazeReader, ReadsTobiiLogAndIgnoresDefaultGeometry) {
  const ParsedFile file = parseBytes(loadSeed("pygaze/tobii.tsv"));
  const Recording& recording = file.recordings[0];
  ASSERT_EQ(file.samples.size(), 3);
  EXPECT_EQ(file.samples[0].getEye(Eye::Mean).pupil_size, 3.5);
  EXPECT_FALSE(file.samples[1][Eye::Left].position);
  EXPECT_EQ(recording.lost_sample_count, 1);
  EXPECT_EQ(recording.screen.height_px, 768);
  EXPECT_EQ(recording.screen.width_mm, 400);
  EXPECT_FALSE(recording.screen.distance_mm);
  EXPECT_EQ(recording.trials.at(0).id, "3");
  EXPECT_EQ(recording.trials[0].displays.at(0).images.at(0).name, "my dog.jpg");
}

TEST(PygazeReader, ConcatenatesTheBlocksOfALegacyTobiiLog) {
  const ParsedFile file = parseBytes(loadSeed("pygaze/tobii_legacy.tsv"));
  ASSERT_EQ(file.samples.size(), 4);
  EXPECT_EQ(file.samples[0].getEye(Eye::Mean).position, (Point{105, 205}));
  EXPECT_EQ(file.samples[2].time_ms, 1020);
  EXPECT_EQ(file.recordings[0].trials.at(1).start_ms, 1030);
  EXPECT_THAT(file.missing_parameters, hasOptionHint("origin"));
}

TEST(OgamaReader, SplitsFixationsByTrialSequenceAndKeepsOnsets) {
  const ParsedFile file = parseBytes(loadSeed("ogama/fixations.txt"));
  ASSERT_THAT(file.recordings, ElementsAre(Field(&Recording::subject, "Ada"), Field(&Recording::subject, "Ben")));
  const Recording& recording = file.recordings[0];
  ASSERT_THAT(recording.trials, ElementsAre(Field(&RecordedTrial::id, "7"), Field(&RecordedTrial::id, "7")));
  EXPECT_EQ(recording.fixations.at(0).position, (Point{100.5, 200}));
  EXPECT_EQ(recording.fixations[0].duration_ms, 250);
  EXPECT_EQ(recording.fixations.at(2).onset_ms - recording.trials[1].start_ms, 60);
  EXPECT_EQ(recording.trials[1].variables, (Variables{{"TrialSequence", "1"}, {"TrialName", "city"}}));
  EXPECT_THAT(formatColumnAssignments(file.mapping), HasSubstr("duration=Length, x=PosX, y=PosY"));
}

TEST(OgamaReader, ReadsRawDataAndRejectsMouseFixations) {
  const ParsedFile file = parseBytes(loadSeed("ogama/raw.txt"));
  EXPECT_EQ(file.samples.at(0)[Eye::Mean].pupil_size, 3.5);
  EXPECT_EQ(file.recordings[0].lost_sample_count, 2);
  EXPECT_EQ(file.recordings[0].trials.size(), 2);
  std::string text = loadSeed("ogama/fixations.txt");
  EXPECT_THAT(parseBytes(text.replace(text.find("Gaze"), 4, "Mouse")).rejection_reason, HasSubstr("MouseFixations"));
}

TEST(JsonScanpathReader, ReadsEachScanpathAsATrial) {
  const ParsedFile file = parseBytes(loadSeed("json-scanpaths/array.json"));
  ASSERT_THAT(file.recordings, ElementsAre(Field(&Recording::subject, "2"), Field(&Recording::subject, "5")));
  const Recording& first = file.recordings[0];
  ASSERT_EQ(first.trials.size(), 2);
  EXPECT_EQ(first.trials[0].variables, (Variables{{"bbox", "[1,2,3,4]"}, {"task", "cup"}}));
  EXPECT_EQ(first.fixations.at(1).position, (Point{30.5, 40}));
  EXPECT_EQ(first.fixations[1].duration_ms, 100);
  EXPECT_FALSE(first.fixations.at(2).duration_ms);
  EXPECT_FALSE(first.has_fixation_onsets);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("ignored T")));
  const Recording& second = file.recordings[1];
  EXPECT_EQ(second.fixations.at(0).onset_ms, 30);
  EXPECT_EQ(second.fixations[0].duration_ms, 200);
  EXPECT_EQ(second.trials.at(0).displays.at(0).images.at(0).size_px, (Size{640, 480}));
}

TEST(JsonScanpathReader, RequiresTheUnitOfShortDurations) {
  const std::string text = loadSeed("json-scanpaths/keyed.json");
  EXPECT_THAT(parseBytes(text).missing_parameters, hasOptionHint("duration_unit"));
  const Recording recording = parseBytes(text, parseAssignments({"duration_unit=s"})).recordings[0];
  EXPECT_EQ(recording.fixations.at(1).duration_ms, 500);
  EXPECT_EQ(recording.trials.at(1).displays.at(0).images.at(0).name, "b.jpg");
}

TEST(JsonScanpathReader, ErrorsNameTheScanpath) {
  const std::string start = R"([{"name": "a", "X": [5], "Y": [5]}, )";
  EXPECT_ERROR(parseBytes(start + R"({"name": "a", "X": [1, 2], "Y": [1]}])"),
               "scanpath 2: X has 2 elements, but Y has 1");
  EXPECT_ERROR(parseBytes(start + R"({"name": "a", "X": ["1"], "Y": [1]}])"),
               "scanpath 2: X is not an array of numbers");
  EXPECT_ERROR(parseBytes(start + R"({"X": [1], "Y": [1]}])"), "scanpath 2: the image name is missing");
  EXPECT_ERROR(parseBytes(start + R"({"X": [1)"), "line 1, column");
  EXPECT_ERROR(parseBytes(start + R"({"X": )" + std::string(100'000, '[')), "nesting depth");
}

}  // namespace
}  // namespace gazewright::inline core
