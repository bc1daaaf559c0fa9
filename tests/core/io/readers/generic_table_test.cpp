#include "core/io/readers/generic_table.h"

#include <gmock/gmock.h>

#include <chrono>
#include <format>
#include <string>

#include "core/base/random.h"
#include "core/io/readers/inspection.h"
#include "core/io/readers/timestamp_parser.h"
#include "tests/core/io/readers/read_result.h"

namespace gazewright::inline core {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string makeTableText(std::string_view header, int row_count, const auto& format_row) {
  std::string text = std::format("{}\n", header);
  for (int row = 0; row < row_count; ++row) text += format_row(row) + '\n';
  return text;
}

TEST(MappingResolver, PrefersOnsetsThatAgreeWithDurations) {
  // At 250 Hz and 2000 Hz, the sample numbers advance too slowly and too quickly.
  for (const double samples_per_ms : {0.25, 2.0}) {
    const auto format_row = [&](int row) {
      const int duration_ms = 200 + 40 * row;
      return std::format("{},{},{},{},{},50", 400 * row * samples_per_ms, (400 * row + duration_ms) * samples_per_ms,
                         duration_ms, 400 * row, 100 + row);
    };
    const ReadOptions options = makeMappingOptions({"time_unit=ms"});
    const ReadResult result = readFromText(makeTableText("start,end,dur,start_clock,x,y", 4, format_row), options);
    EXPECT_THAT(result.file.missing_parameters, IsEmpty());
    EXPECT_EQ(result.first_recording.fixations.at(3).onset_ms, 1200);
    EXPECT_THAT(result.file.mapping, Contains(ColumnAssignment{"time", "start_clock"}));
    EXPECT_THAT(result.file.unused_columns, ElementsAre("start", "end"));
    EXPECT_THAT(readFromText(makeTableText("start,end,dur,other,x,y", 4, format_row), options).file.missing_parameters,
                requiresOption("time=NAME"));
  }
}

TEST(MappingResolver, ReadsSamplesThatHaveADurationColumn) {
  // The duration of the trial, of each fixation and of one sample.
  for (const auto get_duration_ms :
       {+[](int) { return 3000; }, +[](int row) { return 200 + row / 10; }, +[](int) { return 20; }}) {
    const ReadResult result = readFromText(makeTableText("time_ms,duration_ms,x,y", 40, [&](int row) {
      return std::format("{},{},{},200", 20 * row, get_duration_ms(row), 100 + row);
    }));
    EXPECT_EQ(result.samples.size(), 40);
    EXPECT_THAT(result.first_recording.fixations, IsEmpty());
    EXPECT_THAT(result.file.missing_parameters, IsEmpty());
  }
}

TEST(MappingResolver, RequiresTheDurationOfFixationRows) {
  const char* table = "time_ms,span,x,y\n0,230,100,100\n260,310,300,200\n600,180,500,300\n810,260,200,400\n";
  EXPECT_THAT(readFromText(table).file.missing_parameters, requiresOption("duration=span"));
  EXPECT_EQ(readFromText(table, makeMappingOptions({"duration=none"})).samples.size(), 4);
  const char* mixed_units = "onset,duration,x,y\n0,230,100,100\n0.26,310,300,200\n0.6,180,500,300\n";
  EXPECT_THAT(readFromText(mixed_units, makeMappingOptions({"time_unit=s"})).file.missing_parameters,
              requiresOption("duration_unit"));
}

TEST(MappingResolver, SkipsConstantColumnsWithConventionalNames) {
  const TemporaryDirectory directory;
  const Path path =
      directory.writeFile("table.csv", makeTableText("time_ms,timestamp_ms,x,y,gaze_x,gaze_y", 20, [](int row) {
                            return std::format("500,{},400,300,{},{}", 4 * row, 100 + row, 200 + row);
                          }));
  const ReadResult result(path);
  EXPECT_EQ(result.samples.at(2), (TrackerSample{8, {{{Point{102, 202}}}}}));
  EXPECT_EQ(previewTable(path, {}, 1).mapping.columns.at(ColumnRole::X), "gaze_x");
  EXPECT_THAT(readFromText("time_ms,x,y\n0,90,90\n0.004,91,90\n0.008,92,90\n").file.missing_parameters,
              requiresOption("time_unit"));
}

TEST(GenericTableReader, SeparatesSubjectsOfASampleReport) {
  const ReadResult result = readFromText(
      "RECORDING_SESSION_LABEL\tTIMESTAMP\tRIGHT_GAZE_X\tRIGHT_GAZE_Y\tRIGHT_PUPIL_SIZE\tSAMPLE_MESSAGE\n"
      "ann\t10\t50\t60\t700\t.\nann\t12\t.\t.\t.\t.\nbob\t14\t70\t80\t800\tSYNC\n",
      makeMappingOptions({"time_unit=ms"}));
  EXPECT_THAT(result.file.recordings,
              ElementsAre(Field(&Recording::subject, "ann"), Field(&Recording::subject, "bob")));
  EXPECT_EQ(result.samples.at(2)[Eye::Right], (EyeSample{Point{70, 80}, 800}));
  EXPECT_THAT(result.first_recording.messages, IsEmpty());
  EXPECT_THAT(result.file.recordings.at(1).messages, ElementsAre(TimedMessage{14, "SYNC"}));
}

TEST(GenericTableReader, DetectsSeveralSubjectsWithoutASubjectColumn) {
  const char* one_image =
      "Code,onset_ms,duration_ms,x,y\na,0,200,50,50\na,250,210,90,50\nb,5,220,60,50\nb,260,190,99,50\n";
  EXPECT_THAT(readFromText(one_image).file.rejection_reason, HasSubstr("subject=Code"));
  EXPECT_EQ(readFromText(one_image, makeMappingOptions({"subject=Code"})).file.recordings.size(), 2);
  const char* recurring_trials =
      "who,trial,onset_ms,duration_ms,x,y\na,1,0,200,50,50\na,2,0,210,90,50\nb,1,0,220,60,50\nb,2,0,190,99,50\n";
  EXPECT_THAT(readFromText(recurring_trials, makeMappingOptions({"time=onset_ms"})).file.missing_parameters,
              requiresOption("subject=NAME"));
  EXPECT_THAT(
      readFromText(recurring_trials, makeMappingOptions({"time=onset_ms", "subject=none"})).file.missing_parameters,
      IsEmpty());
  EXPECT_THAT(
      readFromText("id,duration_ms,x,y\n7,200,50,50\n7,210,90,50\n8,220,60,50\n8,190,99,50\n").file.missing_parameters,
      requiresOption("subject=id"));
  EXPECT_THAT(readFromText("id,duration_ms,x,y\n1,200,50,50\n2,210,90,50\n3,220,60,50\n").file.missing_parameters,
              IsEmpty());
  EXPECT_ERROR(readFromText("subject,time_ms,x,y\na,0,50,50\n,4,50,50\n"), "line 3: the subject is empty");
}

TEST(GenericTableReader, HandlesSpreadsheetTotalsAndDecimalTrialNumbers) {
  const std::string table = "subject,trial,duration_ms,x,y\na,7.0,200,50,50\na,7.0,210,90,50\n";
  EXPECT_EQ(readFromText(table).first_recording.trials.at(0).id, "7");
  EXPECT_THAT(readFromText(table + "Total,14,410,140,100\n").file.rejection_reason, HasSubstr("the last row"));
}

TEST(GenericTableReader, StoresConstantColumnsAsVariables) {
  const ReadResult result = readFromText(
      "subject;trial;time_ms;x;y;list;contrast;room;temperature\n"
      "a;1;0;50;50;odd;0,25;R1;20\na;1;4;51;50;odd;0,25;R1;21\na;2;8;52;50;odd;0,5;R1;21\nb;1;0;53;50;even;1;R1;22\n");
  EXPECT_EQ(result.first_recording.subject_variables, (Variables{{"list", "odd"}}));
  EXPECT_EQ(result.first_recording.trials.at(1).variables, (Variables{{"contrast", "0.5"}, {"room", "R1"}}));
  EXPECT_EQ(result.file.recordings.at(1).subject_variables.getValue("list"), "even");
  EXPECT_THAT(result.file.unused_columns, ElementsAre("temperature"));
  EXPECT_THAT(formatInspectionJson(result.file), HasSubstr(R"("unused_columns": ["temperature"])"));
}

TEST(GenericTableReader, ReadsBothEyesFromColumnsOrRows) {
  const TrackerSample expected{4, {{{}, {Point{50, 60}, 3.5}, {Point{70, 80}, 4.5}}}};
  const ReadResult wide = readFromText(
      "time_ms,left_x,left_y,left_pupil_mm,right_x,right_y,right_pupil_mm,right_valid\n"
      "4,50,60,3.5,70,80,4.5,1.0\n8,50,60,3.5,70,80,4.5,0.0\n");
  EXPECT_EQ(wide.samples.at(0), expected);
  EXPECT_EQ(wide.samples.at(1)[Eye::Right], EyeSample());
  EXPECT_EQ(wide.first_recording.pupil_unit, PupilUnit::Millimetres);
  const ReadResult stacked = readFromText("time_ms,eye,x,y,pupil\n4,L,50,60,3.5\n4,R,70,80,4.5\n8,R,71,81,4.5\n");
  EXPECT_THAT(stacked.samples, ElementsAre(expected, TrackerSample{8, {{{}, {}, {Point{71, 81}, 4.5}}}}));
}

TEST(GenericTableReader, RequiresAMappingForValidityThatMayBeACondition) {
  EXPECT_THAT(readFromText("trial,valid,time_ms,x,y\n1,1,0,50,50\n1,1,4,51,50\n2,0,8,60,50\n2,0,12,61,50\n")
                  .file.missing_parameters,
              requiresOption("valid=none"));
}

TEST(GenericTableReader, MessageRowsAreNotSamples) {
  const ReadResult result = readFromText(
      "time_ms,info,x,y\n100,,50,50\n104,,50,50\n131,ahead\n108,,50,50\n112,lost,,\n116,,50,50\n120,,50,50\n");
  EXPECT_THAT(result.file.rejection_reason, IsEmpty());
  EXPECT_EQ(result.samples.size(), 6);
  EXPECT_EQ(result.first_recording.lost_sample_count, 1);
  EXPECT_THAT(result.first_recording.messages, ElementsAre(TimedMessage{112, "lost"}, TimedMessage{131, "ahead"}));
}

TEST(GenericTableReader, DerivesTimesFromTheRate) {
  const char* table = "x,y\n50,60\n,\n52,60\n53,60\n";
  EXPECT_THAT(readFromText(table).file.missing_parameters, requiresOption("rate_hz"));
  const TemporaryDirectory directory;
  writeColumnMapping(directory / "mapping", makeMappingOptions({"rate_hz=250"}).mapping);
  EXPECT_THAT(readFromText(table, {readColumnMapping(directory / "mapping")}).samples,
              ElementsAre(Field(&TrackerSample::time_ms, 0), Field(&TrackerSample::time_ms, 8),
                          Field(&TrackerSample::time_ms, 12)));
  EXPECT_ERROR(makeMappingOptions({"rate_hz=0"}), "rate_hz is 0");
}

TEST(GenericTableReader, ReadsIsoTimestampsAcrossAChangeOfOffset) {
  const ReadResult result =
      readFromText("timestamp,x,y\n2026-03-29T01:59:59.9985+01:00,50,50\n2026-03-29 03:00:00.0005+02:00,50,50\n");
  EXPECT_THAT(result.file.missing_parameters, IsEmpty());
  EXPECT_NEAR(result.samples.at(1).time_ms - result.samples.at(0).time_ms, 2, 1e-3);
  EXPECT_ERROR(readFromText("time,x,y\n10:00:00.5,50,50\n10:61:00,50,50\n"), "line 3: time \"10:61:00\" is not an ISO");
}

TEST(TimestampParser, InvertsTheStandardFormatter) {
  Random random(1);
  TimestampParser parser;
  for (int iteration = 0; iteration < 500; ++iteration) {
    const std::chrono::microseconds time(static_cast<std::int64_t>(random.sampleUniform(0, 4e15)));
    const std::string text = std::format("{:%FT%T}", std::chrono::sys_time<std::chrono::microseconds>(time));
    ASSERT_NEAR(parser.parseMs(text).value_or(-1), static_cast<double>(time.count()) / 1000, 2e-3) << text;
  }
}

TEST(GenericTableReader, PsychoPyUnitsHaveTheirOriginAtTheCentre) {
  const ReadResult result = readFromText("time_s,x,y\n0,-0.25,0.25\n", makeMappingOptions({"position_unit=height"}));
  EXPECT_THAT(result.file.missing_parameters, IsEmpty());
  EXPECT_EQ(result.first_recording.coordinates.toScreenPx(*result.samples.at(0)[Eye::Mean].position, {{1000, 400}}),
            (Point{399.5, 99.5}));
}

TEST(CoordinateHeuristics, DetectsAnyRepeatedMarkForLostSamples) {
  Random random(1);
  for (const std::string mark : {"-1920/-1080", "32767", "-1/1081", "960/540"}) {
    const Point position = *makeMappingOptions({"lost=" + mark}).mapping.parseLostPosition();
    const std::string table = makeTableText("time_ms,x,y", 300, [&](int row) {
      const Point gaze =
          row % 100 < 15 ? position : Point{random.sampleUniform(100, 900), random.sampleUniform(100, 900)};
      return std::format("{},{:.2f},{:.2f}", 4 * row, gaze.x, gaze.y);
    });
    EXPECT_THAT(readFromText(table).file.missing_parameters, requiresOption(("lost=" + mark + ' ').c_str()));
    const ReadResult result = readFromText(table, makeMappingOptions({"lost=" + mark}));
    EXPECT_THAT(result.file.missing_parameters, IsEmpty());
    EXPECT_EQ(result.first_recording.lost_sample_count, 45);
  }
}

}  // namespace
}  // namespace gazewright::inline core
