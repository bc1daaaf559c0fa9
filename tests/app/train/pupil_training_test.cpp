#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "app/train/pupil/confidence_fit.h"
#include "app/train/pupil/losses.h"
#include "app/train/pupil/pupil_training.h"

namespace gazewright::train {
namespace {

TEST(TrainPupilNetworks, IsDeterministic) {
  const auto train_networks = [] {
    return trainPupilNetworks({.image_count = 12, .step_count = 10}, [](const std::string&) {});
  };
  const PupilNetworks first = train_networks();
  const PupilNetworks second = train_networks();
  EXPECT_EQ(first.finder.serialiseWeights(), second.finder.serialiseWeights());
  EXPECT_EQ(first.refiner.serialiseWeights(), second.refiner.serialiseWeights());
  EXPECT_EQ(first.edge_regressor.serialiseWeights(), second.edge_regressor.serialiseWeights());
}

// Returns the loss of `network` on `examples`, relative to that of the same network with its random initial weights.
template <typename Loss>
double computeRelativeLoss(nn::Network network, std::span<const EyeExample> examples) {
  const auto compute_loss = [&] {
    Loss loss(network);
    nn::Gradients gradients(network);
    Random random(1);
    double sum = 0;
    for (const EyeExample& example : examples) sum += loss.accumulateGradients(example, random, gradients);
    return sum;
  };
  const double trained_loss = compute_loss();
  Random random(2);
  for (nn::Layer& layer : network.layers) std::ranges::fill(layer.bias, 0);
  network.initialiseWeights(random);
  return trained_loss / compute_loss();
}

TEST(TrainPupilNetworks, RunsEveryStepAndReducesLossOnUnseenImages) {
  std::string last_line;
  const PupilNetworks networks =
      trainPupilNetworks({.image_count = 100, .step_count = 83}, [&](const std::string& line) { last_line = line; });
  EXPECT_THAT(last_line, testing::StartsWith("step 83 of 83"));
  Random random(99);
  std::vector<EyeExample> examples(80);
  for (EyeExample& example : examples) example = makeSyntheticExample(random);
  EXPECT_LT(computeRelativeLoss<FinderLoss>(networks.finder, examples), 0.85);
  EXPECT_LT(computeRelativeLoss<RefinerLoss>(networks.refiner, examples), 0.85);
  EXPECT_LT(computeRelativeLoss<EdgeRegressorLoss>(networks.edge_regressor, examples), 0.85);
}

// Measures the ellipse of the dark pixels by their moments. Reflections corrupt some images, so only a fraction must
// match.
TEST(AugmentRealExample, TransformsLabelWithImage) {
  EyeExample real_example{tracker::GreyImage(128, 128, 160), EyeExample::Visible,
                          tracker::EllipseMatrix::fromEllipse({{60, 70}, 41, 31, 25})};
  cv::ellipse(real_example.image, {{60, 70}, {40, 30}, 25}, 20, cv::FILLED);
  int match_count = 0;
  int compressed_count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const EyeExample augmented = augmentRealExample(real_example, random);
    tracker::GreyImage dark_mask;
    cv::threshold(augmented.image, dark_mask, 0, 1, cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
    const cv::Moments moments = cv::moments(dark_mask);
    const tracker::EllipseMatrix label = augmented.pupil.value();
    const Point x_radius = label.fromUnit({1, 0}) - label.centre;
    const Point y_radius = label.fromUnit({0, 1}) - label.centre;
    const double moment_error = std::hypot(4 * moments.mu20 / moments.m00 - squaredNorm(x_radius),
                                           4 * moments.mu11 / moments.m00 - dot(x_radius, y_radius),
                                           4 * moments.mu02 / moments.m00 - squaredNorm(y_radius));
    const Point centre = Point{moments.m10, moments.m01} / moments.m00;
    if (distance(centre, label.centre) > 1 || moment_error > 0.1 * square(label.getMeanRadius())) continue;
    ++match_count;
    if (std::abs(label.getMinorAxis() / label.getMajorAxis() - 31.0 / 41) > 0.1) ++compressed_count;
  }
  EXPECT_GT(match_count, 50);
  EXPECT_GT(compressed_count, 2);
}

TEST(FitConfidence, RecoversGroundTruthCoefficients) {
  constexpr tracker::ConfidenceModel kTrueModel{0.5, 1, 2, -1.5};
  Random random(1);
  std::vector<LabelledDetection> detections(20'000);
  for (auto& [evidence, is_correct] : detections) {
    evidence = {random.sampleNormal(0, 2), random.sampleNormal(0, 2), random.sampleUniform()};
    is_correct = random.sampleBernoulli(kTrueModel(evidence));
  }
  const tracker::ConfidenceModel fitted = fitConfidence(detections);
  EXPECT_NEAR(fitted.finder_weight, 0.5, 0.04);
  EXPECT_NEAR(fitted.refiner_weight, 1, 0.05);
  EXPECT_NEAR(fitted.support_weight, 2, 0.2);
  EXPECT_NEAR(fitted.bias, -1.5, 0.12);
}

}  // namespace
}  // namespace gazewright::train
