#include <gmock/gmock.h>

#include <filesystem>
#include <format>

#include "core/io/readers/formats.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

// A run of 4 s at 100 Hz, with timestamps from 50000 ms. Gaze is at x = 100, 200, 300 and 400 for 1 s each.
struct BidsRunFixture {
  std::string start_time = "0";
  std::string events = "onset\tduration\n1\t2\n";
  std::string events_keys;
  std::string device_events = "51000\t0.5\tfixation\n";
  std::string device_keys = R"("OnsetSource": "timestamp")";
  TemporaryDirectory directory;

  [[nodiscard]] RecordingFile readRun() const {
    std::string samples;
    for (int index = 0; index < 400; ++index)
      samples += std::format("{}\t{}\t50\n", 50000 + 10 * index, 100 + index / 100 * 100);
    directory.writeFile("bids/dataset_description.json", "{}");
    directory.writeFile("bids/physio.json",
                        R"({"PhysioType": "eyetrack", "SamplingFrequency": 100, "RecordedEye": "left",
        "SampleCoordinateSystem": "gaze-on-screen", "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "timestamp": {"Units": "ms"}, "StartTime": )" +
                            start_time + "}");
    directory.writeFile("bids/events.json", "{" + events_keys + "}");
    directory.writeFile("bids/sub-1_events.tsv", events);
    directory.writeFile("bids/physioevents.json",
                        R"({"Columns": ["onset", "duration", "trial_type"], )" + device_keys + "}");
    directory.writeFile("bids/sub-1_physioevents.tsv.gz", device_events);
    return readRecordingFile(directory.writeFile("bids/sub-1_physio.tsv.gz", samples), {});
  }
};

void expectSecondFixation(const BidsRunFixture& run) {
  const VendorFixation fixation = run.readRun().recordings.at(0).fixations.at(0);
  EXPECT_EQ(std::tuple(fixation.onset_ms, fixation.duration_ms, fixation.position),
            std::tuple(51000, 500, Point{200, 50}));
}

TEST(BidsDeviceEvents, HonourUnitsAndOnsetSource) {
  expectSecondFixation({});
  expectSecondFixation({.device_events = "51000\t500000\tfixation\n", .device_keys = R"("duration": {"Units": "us"})"});
  expectSecondFixation({.device_events = "51\t0.5\tfixation\n", .device_keys = R"("onset": {"Units": "s"})"});
  expectSecondFixation({.device_events = "100\t0.5\tfixation\n", .device_keys = R"("OnsetSource": "n/a")"});
  EXPECT_ERROR(BidsRunFixture{.device_keys = R"("OnsetSource": "frame")"}.readRun(), "OnsetSource");
  EXPECT_ERROR(BidsRunFixture{.device_keys = R"("duration": {"Units": "samples"})"}.readRun(), "Units of duration");
}

TEST(BidsEvents, HonourUnitsAndTrackerClock) {
  const auto expect_trial = [](const BidsRunFixture& run) {
    const RecordedTrial trial = run.readRun().recordings.at(0).trials.at(0);
    EXPECT_EQ(std::pair(trial.start_ms, trial.end_ms), std::pair(51000.0, 53000.0));
  };
  expect_trial({});
  expect_trial({.events = "onset\tduration\n1000\t2000\n",
                .events_keys = R"("onset": {"Units": "ms"}, "duration": {"Units": "ms"})"});
  expect_trial({.start_time = "50"});
  expect_trial({.start_time = "50000"});
  expect_trial({.start_time = "50", .events = "onset\tduration\n51\t2\n"});
  expect_trial({.events = "onset\tduration\n51\t2\n", .events_keys = R"("OnsetSource": "timestamp")"});
  EXPECT_THAT(BidsRunFixture{.start_time = "777"}.readRun().rejection_reason, testing::HasSubstr("StartTime is 777"));
}

TEST(BidsEvents, RejectStimFileOutsideDataset) {
  BidsRunFixture run;
  const Path outside_file = run.directory.writeFile("private.png", "x");
  std::filesystem::create_directories(run.directory / "bids/stimuli");
  std::filesystem::create_symlink(outside_file, run.directory / "bids/stimuli/link.png");
  for (const char* name : {"../../private.png", R"(..\..\private.png)", outside_file.c_str(), "link.png"}) {
    run.events = std::format("onset\tduration\tstim_file\n1\t2\t{}\n", name);
    EXPECT_ERROR(run.readRun(), "line 2: stim_file") << name;
  }
  run.events = "onset\tduration\tstim_file\n1\t2\tfaces/a.png\n";
  EXPECT_THAT(run.readRun().recordings.at(0).trials.at(0).displays.at(0).images.at(0).name,
              testing::EndsWith("bids/stimuli/faces/a.png"));
}

}  // namespace
}  // namespace gazewright::inline core
