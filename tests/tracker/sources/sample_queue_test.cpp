#include "tracker/sources/sample_queue.h"

#include <gmock/gmock.h>

#include "core/base/random.h"
#include "tracker/sources/clock_aligner.h"
#include "tracker/sources/frame_monitor.h"

namespace gazewright::tracker {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A 100 Hz camera whose frames arrive 2 ms after capture.
struct SampleQueueTest : testing::Test {
  SampleQueue queue{SampleQueue::DeviceType::Camera, 100};

  void sendSample(std::uint32_t sequence_number, double device_time_ms, std::optional<double> now_ms = {}) {
    const double arrival_ms = now_ms.value_or(device_time_ms + 2);
    if (const auto time_ms = queue.assignTimestamp(sequence_number, device_time_ms, arrival_ms)) {
      queue.addSample({TrackerSample::fromGaze({*time_ms, Point()}), FrameFeatures()}, arrival_ms);
    }
  }

  // Returns the queued timestamps, negated for lost samples.
  std::vector<double> takeSignedTimes() {
    std::vector<double> times_ms;
    for (const auto& [gaze, eye] : queue.takeSamples()) {
      EXPECT_TRUE(eye);
      times_ms.push_back(gaze[Eye::Mean].position ? gaze.time_ms : -gaze.time_ms);
    }
    return times_ms;
  }
};

TEST_F(SampleQueueTest, FillsSkippedSequenceNumbersAcrossWraparound) {
  sendSample(0xfffffffe, 100);
  sendSample(1, 130);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, -120, 130));
  EXPECT_EQ(queue.getStatus(132).dropped_count, 2);
}

TEST_F(SampleQueueTest, FillsPauseButNotJitter) {
  sendSample(1, 100);
  sendSample(2, 119);
  sendSample(3, 159);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, 119, -129, -139, -149, 159));
}

TEST_F(SampleQueueTest, BackwardTimestampGivesGapAndAlarm) {
  sendSample(1, 100);
  sendSample(2, 60, 112);
  sendSample(3, 120);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, 120));
  EXPECT_THAT(queue.getStatus(122).alarm, HasSubstr("jumped backward by 50 ms"));
  EXPECT_EQ(queue.getStatus(9000).alarm, "");
}

TEST_F(SampleQueueTest, PersistentClockJumpLosesOneSample) {
  sendSample(1, 9000);
  sendSample(2, 10, 9012);
  sendSample(3, 21, 9023);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(9000, -9010, 9021));
}

TEST_F(SampleQueueTest, StalledClockGivesGapAndAlarm) {
  sendSample(1, 100);
  sendSample(4, 100, 132);
  sendSample(5, 100, 142);
  EXPECT_THAT(queue.getStatus(142).alarm, HasSubstr("timestamps have stalled"));
  sendSample(6, 150);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, -120, -130, -140, 150));
}

TEST_F(SampleQueueTest, FutureTimestampDoesNotDelayLaterSamples) {
  sendSample(1, 100);
  sendSample(2, 1e9, 112);
  sendSample(3, 120);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, 120));
}

TEST_F(SampleQueueTest, DiscardsLateFramesAfterIdleGapIsFilled) {
  sendSample(1, 100);
  EXPECT_EQ(queue.handleIdle(625), 523);
  EXPECT_THAT(queue.getStatus(625).alarm, HasSubstr("stopped sending"));
  EXPECT_FALSE(queue.getStatus(625).rate_hz);
  sendSample(2, 110, 630);
  sendSample(5, 140, 630);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, -120, -130, 140));
  EXPECT_EQ(queue.getStatus(630).dropped_count, 3);
}

TEST_F(SampleQueueTest, DisconnectionGapIsNotCountedAsDropped) {
  sendSample(70, 100);
  queue.markDisconnected("unplugged", 110);
  EXPECT_FALSE(queue.getStatus(110).is_connected);
  EXPECT_EQ(queue.getStatus(110).alarm, "unplugged");
  sendSample(0, 130);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, -120, 130));
  EXPECT_TRUE(queue.getStatus(132).is_connected);
  EXPECT_EQ(queue.getStatus(132).dropped_count, 0);
}

TEST_F(SampleQueueTest, IdleTimeExcludesReconnectionTime) {
  sendSample(1, 100);
  queue.markDisconnected("unplugged", 625);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, -110, -120));
  EXPECT_EQ(queue.handleIdle(6000), 0);
  EXPECT_EQ(queue.handleIdle(6050), 50);
}

TEST_F(SampleQueueTest, ReportsLatestAlarm) {
  queue.raiseAlarm("slow", 100);
  queue.markDisconnected("unplugged", 110);
  EXPECT_EQ(queue.getStatus(110).alarm, "unplugged");
  queue.raiseAlarm("corrupt", 120);
  EXPECT_EQ(queue.getStatus(120).alarm, "corrupt");
  EXPECT_FALSE(queue.getStatus(120).is_connected);
}

TEST_F(SampleQueueTest, TimestampsIncreaseUnderRandomFaults) {
  Random random(1);
  std::uint32_t sequence_number = 0;
  double now_ms = 10'000;
  double clock_offset_ms = 0;
  for (int step = 0; step < 20'000; ++step) {
    now_ms += random.sampleUniform(0, 1) < 0.01 ? random.sampleUniform(0, 900) : random.sampleUniform(0, 15);
    const double random_value = random.sampleUniform(0, 1);
    if (random_value < 0.02) clock_offset_ms = random.sampleUniform(-300, 300);
    if (random_value > 0.99) queue.markDisconnected("gone", now_ms);
    if (random_value > 0.9) queue.handleIdle(now_ms);
    sequence_number += static_cast<int>(random.sampleUniform(-1.1, 4));
    sendSample(sequence_number, now_ms + clock_offset_ms - random.sampleUniform(0, 5), now_ms);
  }
  double previous_ms = 0;
  for (const double time_ms : takeSignedTimes())
    ASSERT_GT(std::abs(time_ms), std::exchange(previous_ms, std::abs(time_ms)));
  EXPECT_NEAR(previous_ms, now_ms, 600);
}

TEST(SampleQueue, IdleAlarmHasRemedyOfItsDevice) {
  SampleQueue queue(SampleQueue::DeviceType::Tracker, 100, "Check its LSL program.");
  ASSERT_TRUE(queue.assignTimestamp(1, 100, 102));
  queue.handleIdle(700);
  EXPECT_EQ(queue.getStatus(700).alarm, "The tracker has stopped sending gaze. Check its LSL program.");
}

TEST(FrameMonitor, DetectsFrozenImageAfter250Ms) {
  FrameMonitor monitor(100);
  for (int index = 0; index <= 25; ++index) monitor.addFrame(10 * index, GreyImage(4, 4, 7));
  EXPECT_EQ(monitor.getAlarm(), "");
  monitor.addFrame(260, GreyImage(4, 4, 7));
  EXPECT_THAT(monitor.getAlarm(), HasSubstr("frozen"));
  monitor.addFrame(270, GreyImage(4, 4, 8));
  EXPECT_FALSE(monitor.isFrozen());
}

TEST(FrameMonitor, DetectsLowRateAndPersistentCorruption) {
  FrameMonitor monitor(100);
  for (int index = 0; index < 200; ++index) monitor.addFrame(10 * index, GreyImage(4, 4, static_cast<uchar>(index)));
  EXPECT_EQ(monitor.getAlarm(), "");
  for (int index = 0; index < 60; ++index)
    monitor.addFrame(2000 + 20 * index, GreyImage(4, 4, static_cast<uchar>(index)));
  EXPECT_THAT(monitor.getAlarm(), HasSubstr("fallen to 50 of 100 Hz"));
  monitor.addFrame(3700, {});
  EXPECT_THAT(monitor.getAlarm(), HasSubstr("corrupt"));
}

TEST(ClockAligner, TracksClockDriftUnderVariableLatency) {
  Random random(2);
  ClockAligner clock;
  constexpr double kMinDelayMs = 1;
  for (const double drift : {1e-4, -1e-4}) {
    clock = {};
    for (int index = 0; index < 36'000; ++index) {
      const double local_ms = index * 1000.0 / 60;
      const double remote_ms = 7e5 + local_ms * (1 + drift);
      clock.addMessage(remote_ms, local_ms + kMinDelayMs + random.sampleUniform(0, 12));
      if (index < 600) continue;
      // The drift is 60 ms in total and 0.5 ms within the window.
      ASSERT_NEAR(clock.toLocalMs(remote_ms), local_ms + kMinDelayMs, 1.2);
    }
  }
}

TEST_F(SampleQueueTest, SequenceStrideOfTwoIsNoLoss) {
  sendSample(2, 100);
  sendSample(4, 110);
  sendSample(6, 124);
  sendSample(8, 130);
  sendSample(12, 150);
  EXPECT_THAT(takeSignedTimes(), ElementsAre(100, 110, 124, 130, -140, 150));
}

}  // namespace
}  // namespace gazewright::tracker
