#include "tracker/sources/remote_clock.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "core/base/random.h"
#include "tracker/sources/sample_sequencer.h"

namespace gazewright::tracker {
namespace {

double alignTime(RemoteClock& clock, double remote_ms, std::optional<double> offset_ms, double arrival_ms) {
  TrackerSample sample{remote_ms};
  clock.alignSamples({&sample, 1}, offset_ms, arrival_ms);
  return sample.time_ms;
}

TEST(RoundTripClock, FollowsDriftUnderAsymmetricDelays) {
  Random random(3);
  RoundTripClock clock;
  const auto to_remote_ms = [](double local_ms) { return 5e6 + local_ms * (1 - 1e-4); };
  for (int index = 0; index < 6000; ++index) {
    const double sent_ms = 100.0 * index;
    const double served_ms = sent_ms + random.sampleLogUniform(0.1, 10);
    clock.addQuery(sent_ms, to_remote_ms(served_ms), served_ms + random.sampleLogUniform(0.1, 1));
    if (index < 40) continue;
    ASSERT_NEAR(to_remote_ms(sent_ms) + clock.getOffsetMs(), sent_ms, 0.7) << index;
  }
}

TEST(RoundTripClock, FollowsClockThatIsSet) {
  RoundTripClock clock;
  clock.addQuery(100, 1000, 100.2);
  clock.addQuery(200, 1103, 208);
  EXPECT_NEAR(clock.getOffsetMs(), -899.9, 1e-9);
  clock.addQuery(300, 0, 304);
  EXPECT_EQ(clock.getOffsetMs(), 302);
}

TEST(RemoteClock, UsesMeasuredOffsetDespiteLatency) {
  RemoteClock clock;
  EXPECT_EQ(alignTime(clock, 1000, 50, 1080), 1050);
}

TEST(RemoteClock, AlignsByArrivalIfTimestampsAreOnAnotherClock) {
  for (const double offset_ms : {-1e7, 1e7}) {
    for (const double drift : {-1e-4, 1e-4}) {
      Random random(4);
      RemoteClock clock;
      for (int index = 0; index < 30'000; ++index) {
        const double local_ms = 2.0 * index;
        const double time_ms =
            alignTime(clock, offset_ms + local_ms * (1 + drift), 0, local_ms + random.sampleLogUniform(0.2, 30));
        if (index < 100) continue;
        ASSERT_NEAR(time_ms, local_ms, 1) << index;
      }
    }
  }
}

TEST(RemoteClock, HandlesResetWithinBatch) {
  RemoteClock clock;
  std::vector<TrackerSample> samples{{9000}, {9004}, {0}, {4}};
  clock.alignSamples(samples, std::nullopt, 100);
  EXPECT_EQ(samples[0].time_ms, 96);
  EXPECT_EQ(samples[3].time_ms, 100);
  EXPECT_EQ(alignTime(clock, 8, std::nullopt, 110), 104);
}

struct SampleSequencerTest : testing::Test {
  SampleQueue queue{SampleQueue::DeviceType::Tracker, SampleSequencer::kInitialRateHz};
  SampleSequencer sequencer{queue};

  void sendSample(double time_ms) { sequencer.queueSample(TrackerSample::fromGaze({time_ms, Point()}), time_ms + 1); }
  void sendSamples(double first_ms, double period_ms, int count) {
    for (int index = 0; index < count; ++index) sendSample(first_ms + index * period_ms);
  }
  [[nodiscard]] std::size_t getDroppedCount() const { return queue.getStatus(0).dropped_count; }
};

TEST_F(SampleSequencerTest, FillsGapAtMeasuredRate) {
  sendSamples(0, 0.5, 100);
  sendSamples(150, 0.5, 100);
  EXPECT_EQ(getDroppedCount(), 200);
  EXPECT_EQ(queue.takeSamples().size(), 400);
}

TEST_F(SampleSequencerTest, SlowStreamHasNoGaps) {
  sendSamples(0, 1000.0 / 15, 600);
  EXPECT_EQ(getDroppedCount(), 0);
}

TEST_F(SampleSequencerTest, BurstsThatAreTimestampedOnArrivalHaveNoGaps) {
  for (int burst = 0; burst < 100; ++burst) sendSamples(15.6 * burst, 0.01, 8);
  EXPECT_EQ(getDroppedCount(), 0);
}

TEST_F(SampleSequencerTest, RetainsSampleWithBackwardJitter) {
  for (const double time_ms : {0.0, 4.0, 3.5, 12.0}) sendSample(time_ms);
  const std::vector<SourceSample> samples = queue.takeSamples();
  ASSERT_EQ(samples.size(), 4);
  EXPECT_NEAR(samples[2].gaze.time_ms, 4.001, 1e-9);
  EXPECT_TRUE(samples[2].gaze[Eye::Mean].position);
  EXPECT_EQ(queue.getStatus(13).alarm, "");
}

}  // namespace
}  // namespace gazewright::tracker
