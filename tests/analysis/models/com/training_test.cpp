#include <gmock/gmock.h>

#include "analysis/models/com/training.h"
#include "tests/support/files.h"

namespace gazewright::analysis::com {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

// Class 0 where the inputs have the same sign, class 1 where only the second is negative, and otherwise none.
TEST(Perceptron, RpropLearnsQuadrantsAndRejectClass) {
  Random random(1);
  Examples examples;
  for (int i = 0; i < 600; ++i) {
    const std::array input{static_cast<float>(random.sampleNormal()), static_cast<float>(random.sampleNormal())};
    const float same_sign = input[0] * input[1] > 0 ? 1 : 0;
    examples.addExample(input, std::array{same_sign, input[0] > 0 ? 1 - same_sign : 0});
  }
  Perceptron perceptron(2, 10, 2, Perceptron::OutputType::Classification);
  perceptron.fitWeights(examples, nn::Optimiser::Rprop, random, {});
  const auto is_near = [](float a, float b) { return ElementsAre(FloatNear(a, 0.05F), FloatNear(b, 0.05F)); };
  EXPECT_THAT(perceptron(std::array{1.0F, 1.0F}), is_near(1, 0));
  EXPECT_THAT(perceptron(std::array{-1.0F, -1.0F}), is_near(1, 0));
  EXPECT_THAT(perceptron(std::array{1.0F, -1.0F}), is_near(0, 1));
  EXPECT_THAT(perceptron(std::array{-1.0F, 1.0F}), is_near(0, 0));

  const nn::Layer& hidden = perceptron.network.layers[0];
  for (int unit = 10; unit < hidden.shape.channels; ++unit) {
    EXPECT_LT(hidden.bias[unit] + 10 * std::abs(hidden.weights[unit]), 0) << "padding unit " << unit << " is active";
  }
}

TEST(NoveltyDetector, AcceptsLargeOffsetOnlyAlongPrincipalAxis) {
  Random random(2);
  cv::Mat1f examples(500, 40);
  for (int row = 0; row < examples.rows; ++row) {
    const double axis_offset = random.sampleNormal();
    for (int i = 0; i < examples.cols; ++i) examples(row, i) = axis_offset + random.sampleNormal(0, 0.2);
  }
  const NoveltyDetector detector = NoveltyDetector::fitToExamples(examples, {100}, examples.rows);
  std::vector<float> features(examples.cols, 2);
  EXPECT_NEAR(detector.computeSquaredDistance(features), 4, 1);  // Two standard deviations.
  EXPECT_LT(detector.computeNovelty(features), 1);
  std::fill_n(features.begin(), examples.cols / 2, -2);
  EXPECT_GT(detector.computeNovelty(features), 10);
}

TEST(CombinationMatrix, HypothesisBreaksNearTie) {
  ComParameters parameters({"fork", "glass"}, {"cutlery", "vessel"});
  parameters.combination << 0.9F, 0.1F, 0, 1;
  EXPECT_THAT(parameters.combineScores(std::array{1.0F, 0.0F}, std::array{0.4F, 0.6F}),
              ElementsAre(FloatNear(2.9F * 0.9F, 1e-5F), FloatNear(2.1F * 1.1F, 1e-5F)));
}

TEST(SaccadePreference, FitSkipsSaccadesAfterLossOrOffImage) {
  const Stimulus stimulus{.size_px = {1000, 100}};
  Scanpath path{.px_per_degree = 10};
  for (int i = 0; i < 10; ++i) {
    for (const double x : {0, 20, 60, 40}) path.fixations.push_back({{x, 0}});  // 2, 4, 2 and 4 degrees.
  }
  path.fixations.push_back({{0, 0}});
  path.fixations.push_back({.position_px = {900, 0}, .after_loss = true});
  path.fixations.push_back({{5000, 0}});
  const std::vector<ViewedImage> images{{.stimulus = &stimulus, .scanpaths = {path}}};
  const FittedPreference fitted = fitSaccadePreference(images);
  EXPECT_EQ(fitted.saccade_count, 40);
  EXPECT_NEAR(fitted.preference.mean_deg, 3, 1e-9);
  EXPECT_NEAR(fitted.preference.sd_deg, std::sqrt(40.0 / 39), 1e-9);
  EXPECT_TRUE(fitSaccadePreference({}).is_default);

  // Mean 6 and standard deviation 3 correspond to shape 4 and scale 1.5.
  const SaccadePreference gamma{6, 3};
  EXPECT_NEAR(gamma.computeLogLikelihood(6) - gamma.computeLogLikelihood(3), 3 * std::log(2) - 2, 1e-12);
}

TEST(ClassGroups, UseTable4OnlyIfItListsAllClasses) {
  const TemporaryDirectory temp_directory;
  const ClassGroups paper_groups({"apple", "fork", "orange"}, temp_directory.getPath());
  EXPECT_THAT(paper_groups.getGroups(), ElementsAre("fruit", "vertical cutlery", "horizontal cutlery"));
  EXPECT_EQ(paper_groups.getGroupIndex(paper_groups.getClassIndex("fork"), true), 2);
  EXPECT_THAT(ClassGroups({"apple", "dog"}, temp_directory.getPath()).getGroups(), ElementsAre("apple", "dog"));
}

TEST(ClassGroups, ReadCustomGroupFile) {
  const TemporaryDirectory temp_directory;
  const std::set<std::string> classes{"car", "cat", "dog"};
  temp_directory.writeFile("com_groups.csv", "Class;Group\r\ncat;animal\r\ndog;animal\r\n");
  EXPECT_THAT(ClassGroups(classes, temp_directory.getPath()).getGroups(), ElementsAre("car", "animal"));
  temp_directory.writeFile("com_groups.csv", "class,group\ncat,animal\ndgo,animal\n");
  EXPECT_ERROR(ClassGroups(classes, temp_directory.getPath()), "line 3: no AOI has the class 'dgo'");
  temp_directory.writeFile("com_groups.csv", "class,group\ncat,animal\ncat,pet\n");
  EXPECT_ERROR(ClassGroups(classes, temp_directory.getPath()), "listed twice");
}

TEST(WeightsFile, RoundTripsAndRejectsCorruption) {
  const std::string bytes = toBytes(*loadParameters({}));
  EXPECT_TRUE(toBytes(parseParameters(bytes, "w")) == bytes);
  Random random(3);
  for (int iteration = 0; iteration < 30; ++iteration) {
    const std::size_t byte_index = random.sampleIndex(iteration % 2 == 0 ? 70 : bytes.size());
    std::string corrupt_bytes = bytes;
    corrupt_bytes[byte_index] ^= static_cast<char>(1 << random.sampleIndex(8));
    EXPECT_ERROR(parseParameters(corrupt_bytes, "my.weights"), "my.weights: ");
    EXPECT_ERROR(parseParameters(bytes.substr(0, byte_index), "my.weights"), "fit the model com again");
  }
  EXPECT_ERROR(parseParameters("Gazewright com weights 2\n", "w"), "expected version 1");
}

}  // namespace
}  // namespace gazewright::analysis::com
