#include <gmock/gmock.h>

#include "core/gaze/events/event_parser.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_gaze.h"

namespace gazewright::inline core {
namespace {

constexpr int kCaseCount = 90;

// Returns gaze with a random rate and noise level, timestamp gaps, long losses, outliers and duplicate timestamps.
std::vector<GazeSample> generateIrregularGaze(Random& random) {
  std::vector<GazeSample> samples = generateSyntheticGaze({.rate_hz = random.sampleLogUniform(30, 2000),
                                                           .noise_deg = random.sampleLogUniform(0.005, 0.6),
                                                           .dropout_probability = random.sampleLogUniform(0.001, 0.3),
                                                           .jitter = random.sampleUniform(0, 0.49),
                                                           .fixation_count = 25},
                                                          random.fork("gaze"))
                                        .samples;
  const double fault_probability = 4.0 / static_cast<double>(samples.size());
  const bool has_integer_times = random.sampleBernoulli(0.5);
  double shift_ms = random.sampleUniform(-1e4, 1e4);
  double lost_until_ms = random.sampleUniform(-900, 900);
  for (GazeSample& sample : samples) {
    if (random.sampleBernoulli(fault_probability)) lost_until_ms = sample.time_ms + random.sampleLogUniform(20, 1500);
    if (random.sampleBernoulli(fault_probability)) shift_ms += random.sampleLogUniform(20, 3000);
    if (random.sampleBernoulli(fault_probability)) sample.position_px = Point{1e200, -1e30};
    if (sample.time_ms < lost_until_ms) sample.position_px.reset();
    sample.time_ms = has_integer_times ? std::floor(sample.time_ms + shift_ms) : sample.time_ms + shift_ms;
    sample.pupil_px = random.sampleUniform(20, 30);
  }
  return samples;
}

ParserOptions sampleParserOptions(Random& random) {
  return {static_cast<ParserMethod>(random.sampleIndex(kParserMethods.names.size())),
          random.sampleBernoulli(0.1) ? 0 : random.sampleUniform(20, 200)};
}

TEST(EventStream, EventsAreIndependentOfChunkSize) {
  for (int seed = 0; seed < kCaseCount; ++seed) {
    Random random(seed);
    const std::vector<GazeSample> samples = generateIrregularGaze(random);
    const ParserOptions options = sampleParserOptions(random);
    const std::vector<GazeEvent> expected = parseEvents(samples, SyntheticGaze::kPxPerDegree, options);
    for (const std::size_t max_chunk_size : {1, 20, 3000}) {
      EventParser parser(SyntheticGaze::kPxPerDegree, options);
      std::vector<GazeEvent> events;
      for (std::span remaining(samples); !remaining.empty();) {
        const std::size_t count = std::min(remaining.size(), random.sampleIndex(max_chunk_size + 1));
        parser.pushSamples(remaining.first(count));
        remaining = remaining.subspan(count);
        std::ranges::copy(parser.takeEvents(), std::back_inserter(events));
      }
      parser.finishRecording();
      std::ranges::copy(parser.takeEvents(), std::back_inserter(events));
      ASSERT_TRUE(events == expected) << "seed " << seed << ", chunks up to " << max_chunk_size;
    }
  }
}

void expectConsistentWithSamples(const GazeEvent& event, std::span<const GazeSample> event_samples,
                                 const ParserOptions& options) {
  const auto valid_count =
      std::ranges::count_if(event_samples, [](const GazeSample& sample) { return sample.position_px.has_value(); });
  EXPECT_GE(event.duration_ms, 0);
  EXPECT_EQ(event.position_px.has_value(), event.kind == EventKind::Fixation);
  if (event.kind == EventKind::Fixation) {
    EXPECT_TRUE(event_samples.front().position_px && event_samples.back().position_px);
    EXPECT_GE(event.duration_ms, *options.min_fixation_ms - 5);
  } else if (event.kind == EventKind::Saccade) {
    EXPECT_EQ(valid_count, std::ssize(event_samples));
  } else {
    EXPECT_EQ(valid_count, 0);
    EXPECT_EQ(event.kind == EventKind::Lost, event.duration_ms > kMaxBlinkMs);
  }
}

TEST(EventStream, EventsPartitionSamplesAndTime) {
  for (int seed = 0; seed < kCaseCount; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::vector<GazeSample> samples = generateIrregularGaze(random);
    const ParserOptions options = sampleParserOptions(random);
    std::size_t next_index = 0;
    double next_ms = samples.front().time_ms;
    for (const GazeEvent& event : parseEvents(samples, SyntheticGaze::kPxPerDegree, options)) {
      ASSERT_EQ(event.first_index, next_index);
      ASSERT_NEAR(event.onset_ms, next_ms, 1e-6);
      expectConsistentWithSamples(event, std::span(samples).subspan(next_index, event.sample_count), options);
      next_index += event.sample_count;
      next_ms += event.duration_ms;
    }
    EXPECT_EQ(next_index, samples.size());
  }
}

// Returns the maximum delay from the end of a fixation until takeEvents returns it.
double measureMaxLatencyMs(const std::vector<GazeSample>& samples) {
  EventParser parser(SyntheticGaze::kPxPerDegree);
  double max_latency_ms = -1;
  for (const GazeSample& sample : samples) {
    parser.pushSamples({&sample, 1});
    for (const GazeEvent& event : parser.takeEvents()) {
      if (event.position_px)
        max_latency_ms = std::max(max_latency_ms, sample.time_ms - event.onset_ms - event.duration_ms);
    }
  }
  return max_latency_ms;
}

TEST(EventStream, FixationLatencyIsSeventeenBins) {
  EXPECT_NEAR(measureMaxLatencyMs(generateSyntheticGaze({.rate_hz = 60, .blink_probability = 0}, Random(1)).samples),
              17 * 1000.0 / 60, 1e-6);
  EXPECT_NEAR(measureMaxLatencyMs(generateSyntheticGaze({.rate_hz = 1000, .blink_probability = 0}, Random(1)).samples),
              17 * 5, 1e-6);
}

TEST(EventStream, OngoingLossFinalisesPrecedingFixation) {
  std::vector<GazeSample> samples(300);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = {10.0 * static_cast<double>(i), i < 40 ? std::optional(Point{5, 5}) : std::nullopt};
  }
  EXPECT_EQ(measureMaxLatencyMs(samples), kMaxBlinkMs + 10);
}

TEST(EventStream, ContinuesAfterRejectedSample) {
  const std::vector<GazeSample> samples = generateSyntheticGaze({}, Random(2)).samples;
  std::vector<GazeSample> invalid_samples(samples.begin(), samples.begin() + 300);
  invalid_samples.push_back({.time_ms = 0});
  EventParser parser(SyntheticGaze::kPxPerDegree);
  EXPECT_ERROR(parser.pushSamples(invalid_samples), "at sample 301");
  parser.pushSamples(std::span(samples).subspan(300));
  parser.finishRecording();
  EXPECT_TRUE(parser.takeEvents() == parseEvents(samples, SyntheticGaze::kPxPerDegree));
  EXPECT_ERROR(parser.pushSamples(samples), "finished");
}

}  // namespace
}  // namespace gazewright::inline core
