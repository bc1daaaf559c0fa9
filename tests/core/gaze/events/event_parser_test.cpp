#include <gmock/gmock.h>

#include <limits>

#include "core/base/random.h"
#include "core/gaze/events/event_parser.h"
#include "core/io/gaze_sample_csv.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

using enum EventKind;
using testing::ElementsAre;

constexpr double kPxPerDegree = 40;
constexpr double kFrameMs = 1000.0 / 60;
constexpr Point kLeft{100, 300};
constexpr Point kMiddle{300, 320};
constexpr Point kRight{600, 200};

// Builds noise-free gaze with instantaneous position changes.
struct GazeBuilder {
  double interval_ms = kFrameMs;
  double now_ms = 0;
  std::vector<GazeSample> samples;

  GazeBuilder& addSamples(std::optional<Point> position_px, int count) {
    for (int i = 0; i < count; ++i, now_ms += interval_ms) samples.push_back({now_ms, position_px});
    return *this;
  }
  GazeBuilder& addLostSamples(int count) { return addSamples(std::nullopt, count); }
  GazeBuilder& advanceTime(double duration_ms) {
    now_ms += duration_ms;
    return *this;
  }
  [[nodiscard]] std::vector<GazeEvent> toEvents(const ParserOptions& options = {}) const {
    return parseEvents(samples, kPxPerDegree, options);
  }
};

auto matchEvent(EventKind kind, std::size_t sample_count) {
  return testing::AllOf(testing::Field("kind", &GazeEvent::kind, kind),
                        testing::Field("sample_count", &GazeEvent::sample_count, sample_count));
}

std::vector<Point> getFixationPositions(const std::vector<GazeEvent>& events) {
  std::vector<Point> positions;
  for (const GazeEvent& event : events) {
    if (event.kind == Fixation) positions.push_back(event.position_px.value());
  }
  return positions;
}

class ParserMethodTest : public testing::TestWithParam<ParserMethod> {};
INSTANTIATE_TEST_SUITE_P(Events, ParserMethodTest,
                         testing::Values(ParserMethod::Adaptive, ParserMethod::Ivt, ParserMethod::Idt),
                         [](const auto& param_info) { return std::string(kParserMethods[param_info.param]); });

TEST_P(ParserMethodTest, AcceptsFiveSamplesAndRejectsFourAt60Hz) {
  const ParserOptions options{.method = GetParam(), .min_fixation_ms = 83};
  for (const double step_px : {48, 80, 200, 800}) {
    const Point short_fixation = kLeft + Point{step_px, 0};
    for (const Point last : {kLeft, short_fixation + Point{0, step_px}, short_fixation + Point{step_px, 0}}) {
      SCOPED_TRACE(step_px);
      const auto events =
          GazeBuilder().addSamples(kLeft, 20).addSamples(short_fixation, 5).addSamples(last, 20).toEvents(options);
      EXPECT_THAT(getFixationPositions(events), ElementsAre(kLeft, short_fixation, last));
      EXPECT_THAT(events, testing::Contains(matchEvent(Fixation, 5)));
      EXPECT_THAT(
          getFixationPositions(
              GazeBuilder().addSamples(kLeft, 20).addSamples(short_fixation, 4).addSamples(last, 20).toEvents(options)),
          ElementsAre(kLeft, last));
    }
  }
}

TEST_P(ParserMethodTest, AppliesMinDurationAtLossesAndBoundaries) {
  const ParserOptions options{.method = GetParam(), .min_fixation_ms = 83};
  EXPECT_THAT(GazeBuilder().addSamples(kLeft, 5).toEvents(options), ElementsAre(matchEvent(Fixation, 5)));
  EXPECT_THAT(GazeBuilder().addSamples(kLeft, 4).toEvents(options), ElementsAre(matchEvent(Saccade, 4)));
  EXPECT_THAT(getFixationPositions(GazeBuilder()
                                       .addSamples(kLeft, 20)
                                       .addLostSamples(9)
                                       .addSamples(kMiddle, 5)
                                       .addLostSamples(9)
                                       .addSamples(kRight, 20)
                                       .toEvents(options)),
              ElementsAre(kLeft, kMiddle, kRight));
}

TEST_P(ParserMethodTest, MinDurationToleratesTimestampJitter) {
  GazeBuilder builder;
  builder.addSamples(kLeft, 20).addSamples(kMiddle, 5).addSamples(kRight, 20);
  builder.samples[20].time_ms += 1.5;
  builder.samples[25].time_ms -= 1.5;
  EXPECT_THAT(builder.toEvents({.method = GetParam(), .min_fixation_ms = 83}),
              testing::Contains(matchEvent(Fixation, 5)));
}

TEST_P(ParserMethodTest, ComputesFixationTimingPositionAndPupil) {
  GazeBuilder builder{.interval_ms = 10, .now_ms = 5000};
  builder.addSamples(kLeft, 15).addSamples(kLeft + Point{2, -1}, 15);
  builder.samples[3].pupil_px = 30;
  builder.samples[20].pupil_px = 34;
  EXPECT_THAT(builder.toEvents({GetParam()}),
              ElementsAre(GazeEvent{Fixation, 0, 30, 5000, 300, Point{101, 299.5}, 32}));
}

TEST_P(ParserMethodTest, ClassifiesLossesByDuration) {
  const auto events = GazeBuilder()
                          .addSamples(kLeft, 20)
                          .addLostSamples(29)
                          .addSamples(kLeft, 20)
                          .addLostSamples(31)
                          .addSamples(kLeft, 20)
                          .toEvents({GetParam()});
  EXPECT_THAT(events, ElementsAre(matchEvent(Fixation, 20), matchEvent(Blink, 29), matchEvent(Fixation, 20),
                                  matchEvent(Lost, 31), matchEvent(Fixation, 20)));
}

TEST_P(ParserMethodTest, ReportsTimestampGapsAsEmptyLosses) {
  const auto events = GazeBuilder()
                          .addSamples(kLeft, 18)
                          .advanceTime(200)
                          .addSamples(kLeft, 18)
                          .advanceTime(9000)
                          .addSamples(kLeft, 18)
                          .toEvents({GetParam()});
  ASSERT_THAT(events, ElementsAre(matchEvent(Fixation, 18), matchEvent(Blink, 0), matchEvent(Fixation, 18),
                                  matchEvent(Lost, 0), matchEvent(Fixation, 18)));
  EXPECT_NEAR(events[0].duration_ms, 300, 1e-6);
  EXPECT_NEAR(events[1].duration_ms, 200, 1e-6);
  EXPECT_NEAR(events[3].duration_ms, 9000, 1e-6);
}

TEST_P(ParserMethodTest, AcceptsIntegerTimestampsAt2000Hz) {
  GazeBuilder builder{.interval_ms = 0.5};
  builder.addSamples(kLeft, 600);
  for (int i = 1; i <= 80; ++i) builder.addSamples(kLeft + (kRight - kLeft) * (i / 80.0), 1);
  builder.addSamples(kRight, 600);
  for (GazeSample& sample : builder.samples) sample.time_ms = std::floor(sample.time_ms);
  const auto events = builder.toEvents({GetParam()});
  ASSERT_EQ(events.size(), 3);
  EXPECT_NEAR(events[1].onset_ms, 300, 5);
  EXPECT_NEAR(events[2].onset_ms, 340, 10);
  EXPECT_NEAR(events[2].onset_ms + events[2].duration_ms, 640, 0.6);
}

TEST_P(ParserMethodTest, HandlesDegenerateInput) {
  EXPECT_THAT(GazeBuilder().toEvents({GetParam()}), testing::IsEmpty());
  EXPECT_THAT(GazeBuilder().addSamples(kLeft, 1).toEvents({GetParam()}), ElementsAre(matchEvent(Saccade, 1)));
  EXPECT_THAT(GazeBuilder().addLostSamples(3).toEvents({GetParam()}), ElementsAre(matchEvent(Lost, 3)));
  EXPECT_THAT(GazeBuilder{.interval_ms = 0}.addSamples(kLeft, 5000).toEvents({GetParam()}),
              ElementsAre(matchEvent(Saccade, 5000)));
}

TEST_P(ParserMethodTest, TreatsNonFinitePositionAsLost) {
  const Point nan_position{std::numeric_limits<double>::quiet_NaN(), 3};
  EXPECT_THAT(
      GazeBuilder().addSamples(kLeft, 20).addSamples(nan_position, 9).addSamples(kLeft, 20).toEvents({GetParam()}),
      ElementsAre(matchEvent(Fixation, 20), matchEvent(Blink, 9), matchEvent(Fixation, 20)));
}

TEST(AdaptiveEvents, BridgesDropoutOnlyAtSamePosition) {
  EXPECT_THAT(GazeBuilder().addSamples(kLeft, 20).addLostSamples(3).addSamples(kLeft, 20).toEvents(),
              ElementsAre(matchEvent(Fixation, 43)));
  EXPECT_THAT(
      getFixationPositions(GazeBuilder().addSamples(kLeft, 20).addLostSamples(3).addSamples(kMiddle, 20).toEvents()),
      ElementsAre(kLeft, kMiddle));
  EXPECT_THAT(
      getFixationPositions(GazeBuilder().addSamples(kLeft, 20).advanceTime(50).addSamples(kMiddle, 20).toEvents()),
      ElementsAre(kLeft, kMiddle));
}

TEST(AdaptiveEvents, AcceptsFiveNoisySamplesAndRejectsFour) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto sample_step = [&] {
      const double amplitude_px = random.sampleLogUniform(2, 25) * kPxPerDegree;
      return makeUnitVector(toRadians(random.sampleUniform(0, 360))) * amplitude_px;
    };
    const Point short_fixation = kLeft + sample_step();
    const Point last = short_fixation + sample_step();
    for (const int count : {4, 5}) {
      GazeBuilder builder;
      builder.addSamples(kLeft, 20)
          .addSamples((kLeft + short_fixation) / 2, 1)
          .addSamples(short_fixation, count)
          .addSamples((short_fixation + last) / 2, 1)
          .addSamples(last, 20);
      for (GazeSample& sample : builder.samples)
        *sample.position_px += Point{random.sampleNormal(0, 4), random.sampleNormal(0, 4)};
      EXPECT_EQ(getFixationPositions(builder.toEvents({.min_fixation_ms = 83})).size(), count == 5 ? 3 : 2) << trial;
    }
  }
}

TEST(AdaptiveEvents, IgnoresSingleOutlier) {
  for (const double spike_px : {100, 400}) {
    const auto events =
        GazeBuilder().addSamples(kLeft, 20).addSamples(kLeft + Point{spike_px, 0}, 1).addSamples(kLeft, 20).toEvents();
    EXPECT_THAT(getFixationPositions(events), ElementsAre(kLeft));
  }
}

// 20 px per frame is 30 deg/s.
TEST(IvtEvents, SplitsAboveVelocityThreshold) {
  const auto make_step = [](double step_px) {
    return GazeBuilder().addSamples(kLeft, 10).addSamples(kLeft + Point{0, step_px}, 10);
  };
  EXPECT_THAT(make_step(19).toEvents({ParserMethod::Ivt}), ElementsAre(matchEvent(Fixation, 20)));
  EXPECT_THAT(make_step(21).toEvents({ParserMethod::Ivt}),
              ElementsAre(matchEvent(Fixation, 10), matchEvent(Fixation, 10)));
  EXPECT_THAT(make_step(21).toEvents({.method = ParserMethod::Ivt, .ivt_velocity_deg_s = 32}),
              ElementsAre(matchEvent(Fixation, 20)));
}

// Each sample adds 2 px of width and 1 px of height, so 14 samples span 39 px and 15 span 42.
TEST(IdtEvents, GrowsWindowUpToDispersionThreshold) {
  GazeBuilder builder;
  for (int i = 0; i < 31; ++i) builder.addSamples(Point{2.0 * i, 1.0 * i}, 1);
  EXPECT_THAT(builder.toEvents({ParserMethod::Idt}),
              ElementsAre(matchEvent(Fixation, 14), matchEvent(Fixation, 14), matchEvent(Saccade, 3)));
  EXPECT_THAT(builder.toEvents({.method = ParserMethod::Idt, .idt_dispersion_deg = 0.3}),
              ElementsAre(matchEvent(Saccade, 31)));
}

TEST(ParseEvents, RejectsInvalidTimestampsAndOptions) {
  EXPECT_ERROR(GazeBuilder{.interval_ms = 10}.addSamples(kLeft, 3).advanceTime(-15).addLostSamples(1).toEvents(),
               "time_ms decreases from 20 to 15 at sample 4");
  EXPECT_ERROR(
      GazeBuilder().addLostSamples(1).advanceTime(std::numeric_limits<double>::infinity()).addLostSamples(1).toEvents(),
      "time_ms of sample 2 is inf");
  EXPECT_ERROR(parseEvents({}, 0), "px_per_degree is 0");
  EXPECT_ERROR(GazeBuilder().toEvents({.min_fixation_ms = -1}), "min_fixation_ms is -1");
  EXPECT_ERROR(GazeBuilder().toEvents({.ivt_velocity_deg_s = 0}), "ivt_velocity_deg_s is 0");
  EXPECT_ERROR(GazeBuilder().toEvents({.idt_dispersion_deg = -2}), "idt_dispersion_deg is -2");
}

TEST(ReadGazeSamples, ReadsLostSamplesAndPupilSizes) {
  const TemporaryDirectory temporary_directory;
  const auto samples = readGazeSamples(
      temporary_directory.writeFile("a.csv", "y_px,time_ms,x_px,pupil_px\n2,0,1,30\n,0,5,\nNaN,1,NaN,\n"));
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(samples[0].position_px, (Point{1, 2}));
  EXPECT_EQ(samples[0].pupil_px, 30);
  EXPECT_FALSE(samples[1].position_px || samples[2].position_px);
}

TEST(ReadGazeSamples, ErrorIncludesFileAndLine) {
  const TemporaryDirectory temporary_directory;
  const auto read_rows = [&](const std::string& rows) {
    return readGazeSamples(temporary_directory.writeFile("a.csv", "time_ms,x_px,y_px\n" + rows));
  };
  EXPECT_ERROR(read_rows("5,1,1\n4,1,1\n"), "a.csv, line 3: time_ms decreases from 5 to 4");
  EXPECT_ERROR(read_rows("5,1,1\n,1,1\n"), "a.csv, line 3");
  EXPECT_ERROR(read_rows("5,left,1\n"), "a.csv, line 2");
}

TEST(ParseEvents, SplitsFixationsAtUnrecordedSaccades) {
  for (const double rate_hz : {60, 120, 250, 500, 2000}) {
    for (const double jump_deg : {0.0, 1.0, 8.0}) {
      for (const bool has_lost_samples : {true, false}) {
        SCOPED_TRACE(testing::Message() << rate_hz << " Hz, " << jump_deg << " deg, lost " << has_lost_samples);
        const auto count_samples = [&](double duration_ms) { return static_cast<int>(duration_ms * rate_hz / 1000); };
        const Point target_px = kLeft + Point{0, jump_deg * kPxPerDegree};
        GazeBuilder gaze{.interval_ms = 1000 / rate_hz};
        gaze.addSamples(kLeft, count_samples(400));
        has_lost_samples ? gaze.addLostSamples(count_samples(50)) : gaze.advanceTime(50);
        gaze.addSamples(target_px, count_samples(400));
        Random random(1);
        for (GazeSample& sample : gaze.samples) {
          if (sample.position_px)
            *sample.position_px += Point{random.sampleUniform(-2, 2), random.sampleUniform(-2, 2)};
        }
        std::vector<GazeEvent> fixations = gaze.toEvents();
        std::erase_if(fixations, [](const GazeEvent& event) { return event.kind != Fixation; });
        ASSERT_EQ(fixations.size(), jump_deg > 0 ? 2 : 1);
        EXPECT_LT(distance(fixations.front().position_px.value(), kLeft), 1);
        EXPECT_LT(distance(fixations.back().position_px.value(), target_px), 1);
        EXPECT_NEAR(fixations.front().duration_ms, jump_deg > 0 ? 400 : 850, 17);
      }
    }
  }
}

}  // namespace
}  // namespace gazewright::inline core
