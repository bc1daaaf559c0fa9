#include "core/gaze/gaze_selector.h"

#include <gmock/gmock.h>

#include "core/base/random.h"

namespace gazewright::inline core {
namespace {

// The eyes are 20 px and 1 pupil unit apart.
TrackerSample makeBinocularSample(double time_ms, Point mean_px) {
  return {time_ms, {EyeSample(), EyeSample{mean_px - Point{8, 6}, 3}, EyeSample{mean_px + Point{8, 6}, 4}}};
}

TEST(SelectGaze, MeanIsUnchangedByRandomDropouts) {
  Random random(1);
  for (const bool has_combined_channel : {false, true}) {
    std::vector<Point> expected_px;
    std::vector<TrackerSample> samples;
    Eye lost_eye = Eye::Left;
    for (int index = 0; index < 1000; ++index) {
      expected_px.push_back({random.sampleUniform(0, 900), random.sampleUniform(0, 900)});
      TrackerSample& sample = samples.emplace_back(makeBinocularSample(index, expected_px.back()));
      if (random.sampleBernoulli(0.05)) lost_eye = static_cast<Eye>(random.sampleIndex(3));
      sample[lost_eye] = {};
      if (has_combined_channel) sample[Eye::Mean] = sample.getEye(Eye::Mean);
    }
    const std::vector<GazeSample> gaze = selectGaze(samples, Eye::Mean);
    ASSERT_EQ(gaze.size(), samples.size());
    for (const auto& [sample, position_px] : std::views::zip(gaze, expected_px)) {
      ASSERT_LT(distance(sample.position_px.value(), position_px), 1e-9) << sample.time_ms;
      ASSERT_NEAR(sample.pupil_px.value(), 3.5, 1e-9);
    }
  }
}

TEST(SelectGaze, InterpolatesChangingDisparity) {
  std::vector<TrackerSample> samples(5, {0, {EyeSample(), EyeSample{Point{100, 0}}}});
  samples.front()[Eye::Right].position = Point{108, 0};
  samples.back()[Eye::Right].position = Point{116, 0};
  const auto get_x = [](const GazeSample& sample) { return sample.position_px.value().x; };
  EXPECT_THAT(selectGaze(samples, Eye::Mean) | std::views::transform(get_x) | std::ranges::to<std::vector>(),
              testing::ElementsAre(104, 105, 106, 107, 108));
}

TEST(SelectGaze, NamedEyeNeverUsesAnotherChannel) {
  std::vector samples{TrackerSample::fromGaze({0, Point{1, 1}}), makeBinocularSample(1, {50, 50}),
                      makeBinocularSample(2, {50, 50})};
  samples[2][Eye::Left] = {};
  const std::vector<GazeSample> gaze = selectGaze(samples, Eye::Left);
  EXPECT_EQ(gaze[0].position_px, std::nullopt);
  EXPECT_EQ(gaze[1].position_px, (Point{42, 44}));
  EXPECT_EQ(gaze[2].position_px, std::nullopt);
}

TEST(SelectGaze, SingleChannelIsUsedUnchanged) {
  const std::vector unspecified{TrackerSample::fromGaze({0, Point{1, 2}})};
  EXPECT_EQ(selectGaze(unspecified, Eye::Right)[0].position_px, (Point{1, 2}));
  const std::vector left{TrackerSample::fromGaze({0, Point{1, 2}}, Eye::Left)};
  EXPECT_EQ(selectGaze(left, Eye::Mean)[0].position_px, (Point{1, 2}));
  EXPECT_EQ(findChannels(left), (ChannelSet{false, true, false}));
}

}  // namespace
}  // namespace gazewright::inline core
