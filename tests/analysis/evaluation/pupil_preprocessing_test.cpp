#include "analysis/evaluation/pupil_preprocessing.h"

#include <gtest/gtest.h>

#include <vector>

namespace gazewright::analysis {
namespace {

// Returns 3 s at 100 Hz, in which the size is 1000 + time_ms / 10. It is lost in `blink`, and the lid halves it for
// 50 ms on each side.
std::vector<GazeSample> makeRampWithBlink(Interval blink) {
  std::vector<GazeSample> gaze(300);
  for (int index = 0; GazeSample& sample : gaze) {
    const double time_ms = 10.0 * index++;
    const bool is_covered = time_ms >= blink.from_ms - 50 && time_ms < blink.to_ms + 50;
    sample = {time_ms, Point(), (1000 + time_ms / 10) * (is_covered ? 0.5 : 1)};
    if (time_ms >= blink.from_ms && time_ms < blink.to_ms) sample = {time_ms};
  }
  return gaze;
}

TEST(PreprocessPupil, PaddingAndInterpolationRestoreARamp) {
  const PupilTrace trace = preprocessPupil(makeRampWithBlink({1000, 1200}), {});
  for (const PupilSample& sample : trace.sliceSamples({100, 2900}))
    EXPECT_NEAR(sample.size.value(), 1000 + sample.time_ms / 10, 1e-9) << sample.time_ms;
  EXPECT_NEAR(trace.computeMissingFraction({0, 2000}), 0.2, 1e-12);
  EXPECT_LT(preprocessPupil(makeRampWithBlink({1000, 1200}), {.blink_padding_ms = 0}).computeMeanSize({1100, 1110}),
            600);
}

TEST(PreprocessPupil, OmittedSamplesAndZeroSizesAreBlinks) {
  std::vector<GazeSample> omitted = makeRampWithBlink({1000, 1200});
  std::vector<GazeSample> zeros = omitted;
  std::erase_if(omitted, [](const GazeSample& sample) { return !sample.pupil_px; });
  for (GazeSample& sample : zeros) sample.pupil_px = sample.pupil_px.value_or(0);
  for (const auto& gaze : {omitted, zeros})
    EXPECT_NEAR(preprocessPupil(gaze, {}).computeMeanSize({1100, 1110}).value(), 1110, 1e-9);
}

TEST(PreprocessPupil, LongGapsAndGapsAtTheEndsStayMissing) {
  EXPECT_EQ(preprocessPupil(makeRampWithBlink({1000, 1760}), {}).computeMeanSize({900, 1860}), std::nullopt);
  EXPECT_NE(preprocessPupil(makeRampWithBlink({1000, 1750}), {}).computeMeanSize({900, 1850}), std::nullopt);
  EXPECT_EQ(preprocessPupil(makeRampWithBlink({0, 100}), {}).computeMeanSize({0, 200}), std::nullopt);
  EXPECT_EQ(preprocessPupil({}, {}).computeMissingFraction({0, 100}), 1);
}

TEST(PreprocessPupil, DropoutIsNotPaddedAndSmoothingIsCentred) {
  std::vector<GazeSample> gaze = makeRampWithBlink({-1000, -1000});
  gaze[50].pupil_px.reset();
  *gaze[100].pupil_px += 50;
  const PupilTrace trace = preprocessPupil(gaze, {});
  EXPECT_NEAR(trace.computeMissingFraction({0, 1000}), 0.01, 1e-12);
  EXPECT_NEAR(trace.samples[98].size.value(), 1098 + 10, 1e-9);
  EXPECT_NEAR(trace.samples[102].size.value(), 1102 + 10, 1e-9);
  EXPECT_NEAR(trace.samples[103].size.value(), 1103, 1e-9);
}

}  // namespace
}  // namespace gazewright::analysis
