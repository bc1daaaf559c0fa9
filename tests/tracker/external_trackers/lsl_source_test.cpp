#include "tracker/sources/lsl/lsl_source.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "tests/devices/lsl_namespace.h"
#include "tests/devices/simulated_tracker.h"
#include "tests/support/files.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/sources/lsl/gaze_outlet.h"
#include "tracker/sources/lsl/lsl_inlet.h"

namespace gazewright::tracker {
namespace {

constexpr ScreenGeometry kLslScreen{{1366, 768}};

TEST(LslSource, KeepsTimestampsOfLslClockThroughBursts) {
  CONTINUE_IN_LSL_NAMESPACE();
  const SimulatedTracker simulated({.kind = SourceKind::Lsl, .rate_hz = 2000, .burst_ms = 100});
  SourceReader reader{connectToLslStream("", {}, kLslScreen)};
  EXPECT_EQ(reader.source->getPupilUnit(), PupilUnit::Millimetres);
  EXPECT_EQ(reader.source->getSetupRequirement(), GazeSource::SetupRequirement::Correction);
  ASSERT_TRUE(reader.waitForMoreSamples(3000));
  const double first_number = reader.samples.front().gaze[Eye::Left].pupil_size.value();
  for (int index = 0; const SourceSample& sample : reader.samples) {
    ASSERT_EQ(sample.gaze[Eye::Right].pupil_size,
              1 + std::fmod(first_number - 1 + index++, SimulatedTracker::kSerialNumberCount));
    // The tolerance is for liblsl's clock measurement on a loaded machine.
    ASSERT_NEAR(sample.gaze.time_ms, simulated.getTrueTimeMs(*sample.gaze[Eye::Right].pupil_size, sample.gaze.time_ms),
                3);
  }
}

TEST(LslSource, EyeLinkUsesTrackerTimeAndDropsRepetitions) {
  CONTINUE_IN_LSL_NAMESPACE();
  LslOutlet outlet(
      {.name = "EyeLink", .type = "Gaze", .channels = {{"leftEyeX"}, {"leftEyeY"}, {"eyelink_timestamp"}}});
  SourceReader reader{connectToLslStream("EyeLink", {}, kLslScreen)};
  ASSERT_TRUE(waitUntil([&] { return outlet.hasConsumers(); }));
  const double start_ms = getMonotonicMs() - 20;
  for (const auto& [tracker_ms, poll_delay_ms] :
       {std::pair(0.0, 0.0), {0, 1.5}, {2, 1.9}, {6, 0.7}, {6, 1.8}, {8, 1.1}})
    outlet.pushValues(std::array{100 + tracker_ms, 50.0, 7e6 + tracker_ms}, start_ms + tracker_ms + poll_delay_ms);
  ASSERT_TRUE(reader.waitForStatus([&](const SourceStatus&) { return reader.samples.size() >= 4; }));
  for (int index = 0; const double tracker_ms : {0, 2, 6, 8}) {
    const TrackerSample& sample = reader.samples[index++].gaze;
    EXPECT_EQ(sample[Eye::Left].position, (Point{100 + tracker_ms, 50}));
    EXPECT_NEAR(sample.time_ms - reader.samples[0].gaze.time_ms, tracker_ms, 0.3);
  }
}

TEST(LslSource, RefusesAmbiguousAndMissingStreams) {
  CONTINUE_IN_LSL_NAMESPACE();
  const SimulatedTracker first({.kind = SourceKind::Lsl, .name = "Lab's tracker"});
  const SimulatedTracker second({.kind = SourceKind::Lsl, .name = "Other"});
  EXPECT_ERROR(LslInlet(""), "several LSL streams match");
  EXPECT_ERROR(LslInlet("Absent", 1), "Lab's tracker@");
  EXPECT_EQ(LslInlet("Lab's tracker").getStream().description.channels.at(3).label, "right_x");
}

TEST(GazeOutlet, IsReadBackWithoutMapping) {
  CONTINUE_IN_LSL_NAMESPACE();
  GazeOutlet outlet("Camera", kLslScreen.size_px, PupilUnit::CameraPixels);
  SourceReader reader{connectToLslStream("Camera", {}, kLslScreen)};
  EXPECT_EQ(reader.source->getPupilUnit(), PupilUnit::CameraPixels);
  // liblsl discards what is pushed before it has registered the consumer. The pupil size is the time of each attempt.
  ASSERT_TRUE(reader.waitForStatus([&](const SourceStatus&) {
    const double time_ms = getMonotonicMs() - 100;
    outlet.publishSample(TrackerSample::fromGaze({time_ms, Point{341, 95.5}, time_ms}, Eye::Right));
    return !reader.samples.empty();
  }));
  const double time_ms = reader.samples[0].gaze[Eye::Right].pupil_size.value();
  const EyeSample eye{Point{341, 95.5}, time_ms};
  EXPECT_THAT(reader.samples[0].gaze.eyes, testing::ElementsAre(eye, EyeSample(), eye));
  EXPECT_NEAR(reader.samples[0].gaze.time_ms, time_ms, 3);
}

TEST(StreamsCommand, ListsAndPreviewsStreams) {
  CONTINUE_IN_LSL_NAMESPACE();
  SimulatedTracker simulated({.kind = SourceKind::Lsl, .name = "Tobii"});
  simulated.setGaze({341, 575.5});
  const LslOutlet scene_camera({.name = "pupil_capture", .type = "Gaze", .channels = {{"norm_pos_x"}, {"norm_pos_y"}}});
  EXPECT_THAT(runProgram({"streams"}).out,
              testing::AllOf(testing::ContainsRegex("lsl:Tobii,.*,6,600,Tobii Pro,.left_x=left_x"),
                             testing::ContainsRegex("lsl:pupil_capture,.*scene camera")));
  const CsvRows rows = runAndParseTable({"streams", "Tobii", "--seconds", "0.5", "--map", "origin=bottom-left"});
  ASSERT_EQ(rows.size(), 5);
  const auto row = std::ranges::find_if(rows, [](const auto& cells) { return cells.at("sample_count") != "0"; });
  ASSERT_NE(row, rows.end());
  EXPECT_NEAR(std::stod(row->at("x")), 0.25, 0.005);
  EXPECT_NEAR(std::stod(row->at("y")), 0.25, 0.005);
}

TEST(StreamsCommand, ExplainsHowToInstallLiblsl) {
  const TemporaryDirectory directory;
  const ProgramResult result =
      Program({"streams"}, {QString("PYLSL_LIB=") + (directory / "liblsl.so").c_str()}).waitForExit();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, testing::HasSubstr("conda-forge liblsl"));
}

}  // namespace
}  // namespace gazewright::tracker
