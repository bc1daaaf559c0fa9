#include "analysis/models/com/cortical_map.h"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "core/base/random.h"

namespace gazewright::analysis::com {
namespace {

constexpr std::size_t kUpLayer = 0;
constexpr std::size_t kDownLayer = 2;
constexpr std::size_t kRedLayer = 4;

cv::Mat3b makeRandomDiscImage(Random& random) {
  cv::Mat3b rgb(74, 100, cv::Vec3b(120, 120, 120));
  for (int i = 0; i < 60; ++i) {
    const cv::Scalar colour =
        i % 10 == 0 ? cv::Scalar::all(250)
                    : cv::Scalar(random.sampleIndex(256), random.sampleIndex(200), random.sampleIndex(90));
    cv::circle(rgb, cv::Point(random.sampleIndex(100), random.sampleIndex(74)), 2 + random.sampleIndex(7), colour,
               cv::FILLED);
  }
  return rgb;
}

// Eq. 4, as C - D.
double computeCoordinateOptimum(const Layers& layers, const cv::Mat1f& teacher, const LayerWeights& weights,
                                std::size_t i) {
  double sum = teacher.dot(layers[i]);
  for (std::size_t j = 0; j < layers.size(); ++j) sum -= j == i ? 0 : weights[j] * layers[j].dot(layers[i]);
  return sum / layers[i].dot(layers[i]);
}

TEST(LayerWeights, MatchCoordinateDescent) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Random random(seed);
    const Layers layers = computeFeatureLayers(makeRandomDiscImage(random), {});
    const cv::Mat1f teacher = makeTeacherMap({100, 74}, {random.sampleUniform(0, 99), random.sampleUniform(0, 73)});
    LayerWeights descent_weights;
    for (double& weight : descent_weights) weight = random.sampleNormal();
    for (int step = 0; step < 1500; ++step) {
      const std::size_t i = random.sampleIndex(layers.size());
      descent_weights[i] = computeCoordinateOptimum(layers, teacher, descent_weights, i);
    }
    EXPECT_THAT(fitLayerWeights(layers, teacher), testing::Pointwise(testing::DoubleNear(1e-4), descent_weights))
        << seed;
  }
}

TEST(LayerWeights, RecoverSyntheticMixtureWithZeroForEmptyLayer) {
  Random random(9);
  Layers layers = computeFeatureLayers(makeRandomDiscImage(random), {});
  layers[kRedLayer] = 0;
  const LayerWeights expected_weights{1, -2, 0.5, 3, 0, 0.25, 0.75, -1};
  cv::Mat1f teacher(layers[0].size(), 0.0F);
  for (std::size_t i = 0; i < layers.size(); ++i) teacher += layers[i] * expected_weights[i];
  const LayerWeights weights = fitLayerWeights(layers, teacher);
  EXPECT_THAT(weights, testing::Pointwise(testing::DoubleNear(1e-4), expected_weights));
  EXPECT_EQ(weights[kRedLayer], 0);
}

TEST(TeacherMap, DecreasesWithLogDistance) {
  const cv::Mat1f teacher = makeTeacherMap({40, 30}, {10, 10});  // Its diagonal is 50.
  EXPECT_NEAR(teacher(10, 10), 1, 1e-6);
  EXPECT_NEAR(teacher(14, 13), 1 - std::log(6) / std::log(51), 1e-6);
}

TEST(CometFilter, RespondsMoreToLineEndThanToLineMiddle) {
  cv::Mat1f line(40, 21, 0.0F);
  line(cv::Rect(10, 0, 1, 20)) = 1;
  cv::Mat1f response;
  cv::filter2D(line, response, CV_32F, makeCometMask(0));
  // The tail is entirely on the line at both positions. At the middle, so are 3 of the head's 21 cells.
  EXPECT_NEAR(response(19, 10), 1, 1e-6);
  EXPECT_NEAR(response(10, 10), 1 - 3.0 / 21, 1e-6);
}

TEST(CometFilter, DetectsEachBarEndInSeparateLayer) {
  cv::Mat3b rgb(74, 100, cv::Vec3b(0, 0, 0));
  rgb(cv::Rect(49, 20, 3, 30)) = cv::Vec3b(150, 150, 150);
  const Layers layers = computeFeatureLayers(rgb, {});
  cv::Point peak;
  cv::minMaxLoc(layers[kUpLayer], nullptr, nullptr, nullptr, &peak);
  EXPECT_LE(cv::norm(peak - cv::Point(50, 49)), 1);
  EXPECT_GT(layers[kUpLayer](peak), 1.4 * layers[kUpLayer](35, 50));
  cv::minMaxLoc(layers[kDownLayer], nullptr, nullptr, nullptr, &peak);
  EXPECT_LE(cv::norm(peak - cv::Point(50, 20)), 1);
}

TEST(FeatureLayers, UniformColourActivatesOnlyItsLayer) {
  const std::array<cv::Vec3b, 4> colours{{{200, 30, 30}, {245, 130, 20}, {60, 150, 70}, {250, 250, 250}}};
  for (std::size_t index = 0; index < colours.size(); ++index) {
    const Layers layers = computeFeatureLayers(cv::Mat3b(30, 40, colours[index]), {});
    for (std::size_t i = 0; i < layers.size(); ++i)
      EXPECT_NEAR(cv::mean(layers[i])[0], i == kRedLayer + index ? 1 : 0, 1e-6);
  }
}

}  // namespace
}  // namespace gazewright::analysis::com
