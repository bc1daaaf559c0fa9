#include "core/study/gaze_quality.h"

#include <gmock/gmock.h>

#include "core/base/descriptive_statistics.h"
#include "core/base/random.h"

namespace gazewright::inline core {
namespace {

// One pixel is one millimetre, and the centre is at 500,500.
const ScreenGeometry screen{{1001, 1001}, 1001, 1001, 500};

Point makePointRightOfCentre(double angle_deg) { return {500 + 500 * std::tan(toRadians(angle_deg)), 500}; }

// Returns 1 s of samples at 100 Hz.
std::vector<GazeSample> generateSamples(const std::function<std::optional<Point>(int)>& get_position) {
  std::vector<GazeSample> samples(100);
  for (int i = 0; i < 100; ++i) samples[i] = {10.0 * i, get_position(i)};
  return samples;
}

TEST(DataLoss, CountsLostSamplesAndTimestampGaps) {
  auto samples = generateSamples([](int i) { return i >= 10 && i < 20 ? std::nullopt : std::optional(Point()); });
  EXPECT_DOUBLE_EQ(computeDataLoss(samples, {0, 1000}), 0.1);
  samples.erase(samples.begin() + 50, samples.begin() + 65);
  EXPECT_DOUBLE_EQ(computeDataLoss(samples, {0, 1000}), 0.25);
  EXPECT_DOUBLE_EQ(computeDataLoss(samples, {2000, 3000}), 1);
}

TEST(RmsStep, SkipsStepsAdjacentToLostSamples) {
  const std::vector<GazeSample> samples{
      {0, makePointRightOfCentre(0)}, {10, makePointRightOfCentre(0.5)}, {20}, {30, makePointRightOfCentre(9)}};
  const Interval interval{0, 40};
  EXPECT_NEAR(computeRmsStepDeg(samples, {&interval, 1}, screen).value(), 0.5, 1e-9);
  EXPECT_EQ(computeRmsStepDeg(std::span(samples).last(3), {&interval, 1}, screen), std::nullopt);
}

TEST(Validation, UsesSecondHalfOfTargetInterval) {
  const auto samples = generateSamples([](int i) { return makePointRightOfCentre(i < 50 ? 20 : 0.7 + 0.2 * (i % 2)); });
  const TargetPresentation target{{500, 500}, {0, 1000}};
  const TargetQuality quality = computeValidation({&target, 1}, samples, screen).targets.at(0);
  EXPECT_NEAR(quality.accuracy_deg.value(), 0.8, 1e-4);
  EXPECT_NEAR(quality.rms_s2s_deg.value(), 0.2, 1e-4);
  EXPECT_NEAR(quality.sd_deg.value(), 0.1, 1e-4);
  EXPECT_EQ(quality.data_loss, 0);
}

TEST(Validation, FailsOnLargeErrorOrMissingGaze) {
  Validation validation{std::vector<TargetQuality>(5, {.accuracy_deg = 0.2})};
  EXPECT_TRUE(validation.meetsThresholds({}));
  validation.targets[2].accuracy_deg = 2.1;
  EXPECT_FALSE(validation.meetsThresholds({}));
  validation.targets[2].accuracy_deg.reset();
  EXPECT_FALSE(validation.meetsThresholds({}));
}

TEST(RunningStatistics, MergeMatchesSequentialAdd) {
  RunningStatistics sequential;
  std::array<RunningStatistics, 3> partitions;
  Random random(1);
  for (const double value : {2, 4, 4, 4, 5, 5, 7, 9}) {
    sequential.add(value);
    partitions.at(random.sampleIndex(2)).add(value);
  }
  partitions[1].add(std::nullopt);
  for (const std::size_t index : {0, 1}) partitions[2].merge(partitions.at(index));
  for (const RunningStatistics& statistics : {sequential, partitions[2]}) {
    EXPECT_NEAR(statistics.getMean().value(), 5, 1e-12);
    EXPECT_NEAR(statistics.getSd().value(), std::sqrt(32.0 / 7), 1e-12);
  }
  EXPECT_EQ(partitions[2].getMissingCount(), 1);
  EXPECT_DOUBLE_EQ(computeQuantile({4, 1, 3, 2}, 0.25), 1.75);
}

TEST(Validation, ReportsPerTargetMetricsIncludingOutliers) {
  const ScreenGeometry distant_screen{{1001, 1001}, 1001, 1001, 1000};
  const std::vector<TargetPresentation> targets{{{500, 500}, {0, 1000}}, {{500, 500}, {1000, 2000}}};
  std::vector<GazeSample> samples;
  for (int i = 0; i < 100; ++i) {
    // Gaze alternates 1 mm left and right of a point 10 mm below the target, with 20% data loss.
    const std::optional<Point> gaze = Point{i % 2 == 0 ? 499.0 : 501, 510};
    samples.push_back({10.0 * i, i >= 70 && i < 80 ? std::nullopt : gaze});
  }
  for (int i = 100; i < 200; ++i) samples.push_back({10.0 * i, Point{900, 500}});

  const Validation validation = computeValidation(targets, samples, distant_screen);
  const TargetQuality& accurate_target = validation.targets.at(0);
  EXPECT_NEAR(accurate_target.accuracy_deg.value(), 0.5729, 1e-4);  // atan(0.01)
  EXPECT_NEAR(accurate_target.rms_s2s_deg.value(), 0.1146, 1e-4);
  EXPECT_NEAR(accurate_target.sd_deg.value(), 0.0573, 1e-4);
  EXPECT_NEAR(accurate_target.data_loss, 0.2, 1e-9);
  EXPECT_NEAR(validation.getMaxErrorDeg().value(), 21.8014, 1e-4);  // atan(0.4)
  EXPECT_NEAR(validation.computeMean(&TargetQuality::accuracy_deg).value(), (0.5729 + 21.8014) / 2, 1e-4);
}

// Returns 20 s of samples, of which a random `drop_fraction` is absent, with timestamps rounded up to multiples of 4
// ms.
std::vector<GazeSample> makeUsbSamples(double rate_hz, double drop_fraction) {
  Random random(7);
  std::vector<GazeSample> samples;
  for (int index = 0; index < 20 * rate_hz; ++index) {
    if (random.sampleUniform(0, 1) >= drop_fraction) samples.push_back({4 * std::ceil(index * 250 / rate_hz), Point()});
  }
  return samples;
}

TEST(ComputeDataLoss, DistinguishesRoundedTimestampsFromDroppedFrames) {
  for (const double rate_hz : {120, 150, 175, 180, 210, 240, 250}) {
    EXPECT_NEAR(computeDataLoss(makeUsbSamples(rate_hz, 0), {0, 20'000}), 0, 0.002) << rate_hz;
    EXPECT_NEAR(computeDataLoss(makeUsbSamples(rate_hz, 0.01), {0, 20'000}), 0.01, 0.006) << rate_hz;
  }
  for (const double drop_fraction : {0.03, 0.1, 0.28}) {
    EXPECT_NEAR(computeDataLoss(makeUsbSamples(250, drop_fraction), {0, 20'000}), drop_fraction, 0.015);
  }
}

}  // namespace
}  // namespace gazewright::inline core
