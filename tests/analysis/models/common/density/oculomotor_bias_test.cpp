#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "analysis/models/common/density/oculomotor_bias.h"

namespace gazewright::analysis {
namespace {

using testing::ElementsAre;

constexpr Size kImagePx{300, 200};
constexpr double kPxPerDegree = 10;

FixationDensity makeDensity(const cv::Mat1f& cells) { return {{cells, kImagePx}, {cells, kImagePx}}; }
FixationDensity makeBlankDensity() { return makeDensity(cv::Mat1f::zeros(4, 6)); }

TEST(CountSaccades, CountsExpectedBins) {
  // From the centre 2.5 degrees right; 5 down; 5 up, back to the first; then off the image, and back on.
  const std::vector<Fixation> path{{{174.5, 99.5}}, {{174.5, 149.5}}, {{174.5, 99.5}}, {{400, 0}}, {{10, 10}}};
  BinValues counts = makeBinValues(0);
  countSaccades(path, kImagePx, kPxPerDegree, counts);
  EXPECT_THAT(getFeatureBins(counts, SaccadeFeature::FirstAmplitude), ElementsAre(0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(getFeatureBins(counts, SaccadeFeature::Amplitude), ElementsAre(0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(getFeatureBins(counts, SaccadeFeature::Direction),
              ElementsAre(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0));
  EXPECT_THAT(getFeatureBins(counts, SaccadeFeature::DirectionChange), ElementsAre(0, 0, 0, 0, 1, 0, 0, 0, 1));
  EXPECT_THAT(getFeatureBins(counts, SaccadeFeature::ReturnLag), ElementsAre(1, 0, 1, 0, 0));
}

TEST(ScanpathSampler, UnbiasedSamplesFollowSharpenedDensity) {
  cv::Mat1f cells(40, 60, 1.0F);
  cells.colRange(30, 60) = 2;
  const auto path = ScanpathSampler(makeDensity(cells), kPxPerDegree).sampleScanpath({.sharpness = 2}, 4000, Random(1));
  const auto right_half_count =
      std::ranges::count_if(path, [](const Fixation& fixation) { return fixation.position_px.x > 149.5; });
  EXPECT_NEAR(right_half_count / 4000.0, 4.0 / 5, 0.02);
}

TEST(ScanpathSampler, SurroundCancelsTheSharpeningOfWideRegions) {
  cv::Mat1f cells(40, 60, 1.0F);
  cells.colRange(30, 60) = 2;
  const auto path = ScanpathSampler(makeDensity(cells), kPxPerDegree / 4)
                        .sampleScanpath({.sharpness = 2, .surround_weight = 0.5}, 2000, Random(1));
  const auto right_half_count =
      std::ranges::count_if(path, [](const Fixation& fixation) { return fixation.position_px.x > 149.5; });
  EXPECT_NEAR(right_half_count / 2000.0, 2.0 / 3, 0.035);
}

TEST(FitOculomotorBias, RecoversSharpnessFromAgreementBetweenSubjects) {
  cv::Mat1f cells(40, 60, 0.1F);
  for (const cv::Point corner : {cv::Point(8, 8), cv::Point(40, 12), cv::Point(25, 30)})
    cells({corner, cv::Size(3, 3)}) = 1;
  const ScanpathSampler sampler(makeDensity(cells), kPxPerDegree);
  const Stimulus stimulus{.size_px = kImagePx};
  ViewedImage image{&stimulus, kPxPerDegree};
  for (int index = 0; index < 200; ++index)
    image.scanpaths.push_back({.fixations = sampler.sampleScanpath({.sharpness = 2}, 7, Random(index))});
  EXPECT_NEAR(fitOculomotorBias({}, std::array{ImagePrediction{&image, makeDensity(cells)}}, Random(1)).sharpness, 2,
              0.15);
}

TEST(ScanpathSampler, ScanpathsAreSeededInBoundsAndPrefixStable) {
  const ScanpathSampler sampler(makeBlankDensity(), kPxPerDegree);
  const auto path = sampler.sampleScanpath({}, 300, Random(1));
  EXPECT_EQ(sampler.sampleScanpath({}, 9, Random(1)), std::vector(path.begin(), path.begin() + 9));
  EXPECT_NE(sampler.sampleScanpath({}, 1, Random(2))[0], path[0]);
  double time_ms = 0;
  for (const Fixation& fixation : path) {
    EXPECT_TRUE(kImagePx.contains(fixation.position_px));
    EXPECT_GT(fixation.onset_ms.value(), time_ms);
    time_ms = *fixation.onset_ms + fixation.duration_ms.value();
  }
}

TEST(FitOculomotorBias, RecoversSyntheticParameters) {
  OculomotorBias expected{.log_duration_coefficients = {5.8, -0.5, 0}};
  for (int index = 0; double& offset : expected.log_duration_quantiles) offset = (index++ - 12) * 0.02;
  getFeatureBins(expected.factors, SaccadeFeature::Direction)[0] = 6;
  getFeatureBins(expected.factors, SaccadeFeature::Amplitude)[4] = 10;
  getFeatureBins(expected.factors, SaccadeFeature::ReturnLag)[2] = 20;
  const ScanpathSampler sampler(makeBlankDensity(), kPxPerDegree);
  const Stimulus stimulus{.size_px = kImagePx};
  ViewedImage image{&stimulus, kPxPerDegree};
  for (int index = 0; index < 300; ++index)
    image.scanpaths.push_back({.fixations = sampler.sampleScanpath(expected, 10, Random(index))});
  const OculomotorBias fitted =
      fitOculomotorBias({}, std::array{ImagePrediction{&image, makeBlankDensity()}}, Random(1));
  const auto get_factor_ratio = [&](SaccadeFeature feature, int index, int reference_index) {
    return getFeatureBins(fitted.factors, feature)[index] / getFeatureBins(fitted.factors, feature)[reference_index];
  };
  EXPECT_NEAR(get_factor_ratio(SaccadeFeature::Direction, 0, 8), 6, 1.5);
  EXPECT_NEAR(get_factor_ratio(SaccadeFeature::Amplitude, 4, 7), 10, 2.5);
  EXPECT_NEAR(get_factor_ratio(SaccadeFeature::ReturnLag, 2, 0), 20, 5);
  EXPECT_NEAR(fitted.log_duration_coefficients[0], 5.8, 0.02);
  EXPECT_NEAR(fitted.log_duration_coefficients[1], -0.5, 0.05);
  EXPECT_THAT(fitted.log_duration_quantiles,
              testing::Pointwise(testing::DoubleNear(0.02), expected.log_duration_quantiles));
}

}  // namespace
}  // namespace gazewright::analysis
