#include <gmock/gmock.h>

#include <format>

#include "core/base/csv_reader.h"
#include "core/base/random.h"
#include "core/io/readers/formats.h"
#include "tests/core/io/readers/read_result.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

// Reads the fuzzer seed `name`. Form feeds separate the contents of `file_names`: the recording and its side files.
ReadResult readSeed(const Path& name, const std::vector<std::string>& file_names = {"recording"}) {
  const TemporaryDirectory directory;
  const std::string bytes = readBytes(Path(FUZZ_SEEDS) / name);
  std::string_view remaining = bytes;
  for (const std::string& file_name : file_names) {
    directory.writeFile(file_name, remaining.substr(0, remaining.find('\f')));
    remaining.remove_prefix(remaining.find('\f') + 1);
  }
  return {directory / file_names.front()};
}

TEST(RecordingReader, RealFilesMatchReferenceCounts) {
  SKIP_WITHOUT_SHARED_DATA();
  CsvReader expected(getSharedDataPath("formats/expected.csv"), {"file", "kind"});
  int checked_file_count = 0;
  while (expected.readRow()) {
    const std::string_view kind = expected.getText(expected.findColumn("kind"));
    if (kind == "ias" || kind == "tx300" || kind == "wire") continue;
    const Path name = expected.getText(expected.findColumn("file"));
    const RecordingFile file = readRecordingFile(getSharedDataPath("formats" / name));
    const auto expect_count = [&](std::string_view column, std::size_t (*get_count)(const Recording&)) {
      const auto actual = std::ranges::fold_left(file.recordings | std::views::transform(get_count), 0.0, std::plus());
      EXPECT_EQ(actual, expected.getNumber(expected.findColumn(column)).value_or(actual)) << name << ' ' << column;
    };
    expect_count("samples", [](const Recording& recording) { return recording.sample_count; });
    expect_count("missing", [](const Recording& recording) { return recording.lost_sample_count; });
    expect_count("vendor_fixations", [](const Recording& recording) { return recording.fixations.size(); });
    ++checked_file_count;
  }
  EXPECT_GT(checked_file_count, 35);
}

TEST(AscReader, HandlesEyeAndRateChangeBetweenBlocks) {
  const ReadResult result = readSeed("eyelink-asc/two_blocks.asc", {"recording", "a.vcl", "a.ias"});
  ASSERT_EQ(result.samples.size(), 5);
  EXPECT_EQ(result.samples[0].getEye(Eye::Mean).position, (Point{20, 30}));
  EXPECT_EQ(result.samples[1].getEye(Eye::Mean).position, (Point{-3.5, 41}));
  EXPECT_EQ(result.first_recording.lost_sample_count, 1);
  EXPECT_EQ(result.samples[3][Eye::Right].position, (Point{50, 60}));
  EXPECT_EQ(result.samples[4].time_ms, 200.5);
  EXPECT_EQ(result.first_recording.screen.width_px, 800);

  ASSERT_EQ(result.first_recording.trials.size(), 2);
  const RecordedTrial& trial = result.first_recording.trials[0];
  EXPECT_EQ(std::tuple(trial.id, trial.start_ms, trial.end_ms), std::tuple("7", 100, 106));
  EXPECT_EQ(trial.variables.getValue("word"), "a cat");
  EXPECT_EQ(trial.variables.getValue("b"), "2");
  EXPECT_EQ(trial.displays.at(0).onset_ms, 102);
  EXPECT_EQ(trial.displays.at(0).background_rgb, 0x0000ff);
  EXPECT_THAT(trial.aois, ElementsAre(Field(&Aoi::name, "the (1)"), Field(&Aoi::name, "the (2)")));
  const DisplayedImage& image = result.first_recording.trials[1].displays.at(0).images.at(0);
  EXPECT_EQ(image.name, "my cat.png");
  EXPECT_EQ(image.size_px, (Size{200, 100}));
  EXPECT_EQ(std::get<Polygon>(result.first_recording.trials[1].aois.at(0).region).vertices.at(1), (Point{50, 1}));
}

TEST(AscReader, ParsesNumbersExactly) {
  Random random(1);
  std::string text = "START\t0 \tLEFT\tSAMPLES\n";
  std::vector<double> expected_x;
  for (int i = 0; i < 5000; ++i) {
    const std::string number = std::format("{:.{}f}", random.sampleUniform(-9000, 9000), random.sampleIndex(14));
    expected_x.push_back(std::stod(number));
    text += std::format("{}\t{:>7}\t 1,5\t 9.0\r\n", i, number);
  }
  const ReadResult result = readFromText(text);
  ASSERT_EQ(result.samples.size(), expected_x.size());
  for (std::size_t i = 0; i < expected_x.size(); ++i)
    ASSERT_EQ(result.samples[i][Eye::Left].position, (Point{expected_x[i], 1.5}));
}

TEST(AscReader, KeepsCompleteSamplesOfTruncatedFile) {
  const std::string first_lines = "START\t10 \tLEFT\tSAMPLES\n10\t 11.5\t 21.5\t 900.0\n";
  const std::string last_line = "11\t 12.5\t 22.5\t 900.0\n";
  for (std::size_t length = 1; length < last_line.size(); ++length) {
    const ReadResult result = readFromText(first_lines + last_line.substr(0, length));
    EXPECT_EQ(result.samples.size(), length > last_line.find("900") ? 2 : 1) << length;
    EXPECT_THAT(result.file.warnings, Contains(HasSubstr("truncated at line 3")));
  }
}

TEST(RecordingReader, CountsButRejectsNonScreenGaze) {
  const ReadResult href =
      readFromText("START\t1 \tLEFT\tSAMPLES\nSAMPLES\tHREF\tLEFT\n1\t-3606.0\t-1638.0\t829.0\nEND\t2\n");
  EXPECT_THAT(href.file.rejection_reason, HasSubstr("HREF"));
  EXPECT_EQ(href.first_recording.sample_count, 1);
  EXPECT_THAT(readSeed("pupil-labs/gaze.csv").file.rejection_reason, HasSubstr("scene camera"));
  EXPECT_THAT(readFromText("SR_RESEARCH_1000FILE\nDATE: x").file.rejection_reason, HasSubstr("edf2asc"));
}

TEST(DataViewerReader, SeparatesSubjectsTrialsAndVariables) {
  const ReadResult result = readSeed("eyelink-data-viewer/report.xls");
  ASSERT_EQ(result.file.recordings.size(), 2);
  ASSERT_EQ(result.first_recording.trials.size(), 2);
  EXPECT_EQ(result.first_recording.fixations.at(0).position, (Point{100.5, 200}));
  EXPECT_EQ(result.first_recording.fixations.at(2).onset_ms - result.first_recording.trials[1].start_ms, 20);
  EXPECT_EQ(result.first_recording.trials[1].variables.getValue("picture"), "b.png");
}

TEST(TobiiStudioReader, OffsetsFixationsByMediaPosition) {
  const ReadResult version2 = readSeed("tobii-studio/version2.tsv");
  EXPECT_EQ(std::tuple(version2.first_recording.subject, version2.first_recording.sample_count,
                       version2.first_recording.lost_sample_count),
            std::tuple("Ada", 3, 1));
  EXPECT_EQ(version2.samples[1].getEye(Eye::Mean).position, (Point{115.5, 75}));
  EXPECT_EQ(version2.first_recording.fixations.at(0).position, (Point{115, 75}));
  const ReadResult version3 = readSeed("tobii-studio/version3.tsv");
  EXPECT_EQ(version3.file.format, "tobii-studio");
  EXPECT_EQ(version3.first_recording.fixations.at(0).position, (Point{102, 202}));
  EXPECT_EQ(version3.file.recordings.at(1).lost_sample_count, 1);
}

TEST(TobiiProLabReader, FiltersSensorRowsAndDetectsTimeUnit) {
  const ReadResult result = readSeed("tobii-pro-lab/export.tsv");
  EXPECT_EQ(std::tuple(result.first_recording.sample_count, result.first_recording.lost_sample_count,
                       result.first_recording.rate_hz),
            std::tuple(2, 1, 100));
  EXPECT_EQ(result.samples[0][Eye::Left].position, (Point{11, 21}));
  EXPECT_EQ(result.first_recording.trials.at(0).displays.at(0).images.at(0).anchor_px, (Point{200, 150}));
  EXPECT_NEAR(*readSeed("tobii-pro-lab/no_units.tsv").first_recording.rate_hz, 120, 0.01);
}

TEST(SmiReader, ReadsSamplesAndEventsInBothLayouts) {
  const ReadResult idf = readSeed("smi-samples/idf.txt");
  EXPECT_EQ(std::tuple(idf.first_recording.lost_sample_count, idf.first_recording.rate_hz,
                       idf.first_recording.screen.distance_mm),
            std::tuple(1, 250, 700));
  EXPECT_EQ(idf.first_recording.fixations.at(0).position, (Point{11, 21}));
  EXPECT_EQ(idf.first_recording.fixations.at(0).duration_ms, 8);
  EXPECT_EQ(idf.first_recording.trials.at(0).displays.at(0).images.at(0).name, "a.png");
  EXPECT_EQ(readSeed("smi-samples/begaze.txt").first_recording.sample_count, 2);
  EXPECT_THAT(readSeed("smi-events/list.txt").first_recording.fixations,
              ElementsAre(Field(&VendorFixation::eye, Eye::Left), Field(&VendorFixation::duration_ms, 200)));
  EXPECT_EQ(readSeed("smi-events/statistics.txt").first_recording.trials.size(), 2);
}

TEST(RecordingReader, KeepsUnterminatedLastRowUnlessTruncated) {
  const std::string events = "Event Type,Trial,Start,Duration,Location X,Location Y\nSaccade L,1,0,9,1,2,3,4\n";
  EXPECT_EQ(readFromText(events + "Fixation L,1,9,200,10,20").first_recording.fixations.size(), 1);
  const ReadResult truncated = readFromText(events + "Fixation L,1,9,200,1");
  EXPECT_THAT(truncated.first_recording.fixations, IsEmpty());
  EXPECT_THAT(truncated.file.warnings, ElementsAre(HasSubstr("truncated at line 3")));
}

TEST(GazepointReader, AppliesValidityFlagsAndJoinsMediaClocks) {
  const ReadResult result = readSeed("gazepoint/Ada_all_gaze.csv");
  EXPECT_EQ(std::tuple(result.first_recording.sample_count, result.first_recording.lost_sample_count,
                       result.first_recording.trials.size()),
            std::tuple(4, 1, 2));
  EXPECT_EQ(result.samples[3].time_ms, 1250);
  ASSERT_EQ(result.first_recording.fixations.size(), 2);
  EXPECT_EQ(result.first_recording.coordinates.toScreenPx(*result.first_recording.fixations[0].position, {{800, 600}}),
            (Point{399.5, 149.5}));
}

TEST(BidsReader, MergesSidecarsEventsAndVendorFixations) {
  const ReadResult result = readSeed("bids/run.txt", {"sub-1_physio.tsv.gz", "physio.json", "events.json", "events.tsv",
                                                      "physioevents.tsv.gz", "physioevents.json"});
  EXPECT_EQ(std::tuple(result.first_recording.subject, result.first_recording.sample_count,
                       result.first_recording.screen.width_mm),
            std::tuple("1", 2, 400));
  EXPECT_EQ(result.first_recording.trials.at(0).start_ms, 6000);  // The recording starts 1 s before the task.
  EXPECT_EQ(result.first_recording.fixations.at(0).position, (Point{20, 30}));
}

TEST(GenericTableReader, ReportsMissingParameters) {
  EXPECT_THAT(readFromText("Time (ms),Gaze X,Gaze Y\n0,10,20\n").file.missing_parameters, IsEmpty());
  EXPECT_THAT(readFromText("time,x,y\n0,10,20\n").file.missing_parameters, requiresOption("time_unit"));
  EXPECT_THAT(readFromText("a,b,c\n0,10,20\n").file.missing_parameters, requiresOption("x=NAME"));
  EXPECT_THAT(readFromText("t_s,x,y\n0,0.5,0.4\n").file.missing_parameters, requiresOption("position_unit"));
  EXPECT_THAT(readFromText("t_s,x,y\n0,-50,40\n").file.missing_parameters, requiresOption("origin"));
  const char* table_with_sentinels = "t_s,x,y\n0,50,40\n1,-1,-1\n2,-1,-1\n3,-1,-1\n";
  EXPECT_THAT(readFromText(table_with_sentinels).file.missing_parameters, requiresOption("lost=-1"));
  EXPECT_EQ(readFromText(table_with_sentinels, makeMappingOptions({"lost=-1"})).first_recording.lost_sample_count, 3);
  EXPECT_THAT(readFromText("t_s,x,y\n9,50,40\n1,50,40\n").file.rejection_reason, HasSubstr("timestamp decreases"));
}

TEST(GenericTableReader, AppliesSavedMapping) {
  const TemporaryDirectory directory;
  writeColumnMapping(
      directory / "mapping",
      makeMappingOptions({"time=1", "x=3", "y=2", "time_unit=us", "position_unit=deg", "origin=centre"}).mapping);
  const ReadResult result = readFromText("5000  45 0\n", {readColumnMapping(directory / "mapping")});
  EXPECT_EQ(result.samples.at(0).time_ms, 5);
  // 45 degrees upward at a distance of 100 mm is 100 mm, or 200 pixels.
  const Point position_px = result.first_recording.coordinates.toScreenPx(*result.samples[0][Eye::Mean].position,
                                                                          {{800, 600}, 400, 300, 100});
  EXPECT_LT(distance(position_px, {399.5, 99.5}), 1e-9);
  EXPECT_ERROR(readFromText("a,b,c\n0,1,2\n", makeMappingOptions({"x=b", "y=d"})), "there is no column d for y");
}

TEST(RecordingReader, MessagePatternsDefineTrialsAndImages) {
  const char* table = "time_ms,x,y,message\n0,9,9,\n10,9,9,go 4\n20,9,9,show a.png\n30,9,9,stop\n40,9,9,go 5\n";
  const ReadResult result = readFromText(
      table, {.trial_start_pattern = "^go", .trial_end_pattern = "stop", .image_message_pattern = "show (.+)"});
  ASSERT_EQ(result.first_recording.trials.size(), 2);
  const RecordedTrial& trial = result.first_recording.trials[0];
  EXPECT_EQ(std::tuple(trial.id, trial.start_ms, trial.end_ms), std::tuple("4", 10, 30));
  EXPECT_EQ(trial.displays.at(0).images.at(0).name, "a.png");
  EXPECT_THAT(readFromText(table, {.trial_start_pattern = "absent"}).file.rejection_reason,
              HasSubstr("no message matches"));
}

}  // namespace
}  // namespace gazewright::inline core
