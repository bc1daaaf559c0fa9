#include "analysis/models/learned/learned_model.h"

#include <gmock/gmock.h>

#include <QPainter>
#include <opencv2/core.hpp>

#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/metrics/sp.h"
#include "analysis/models/learned/weights.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "tests/support/colour_study.h"
#include "tests/support/files.h"

namespace gazewright::analysis::learned {
namespace {

Stimulus writeStimulus(const Path& file, const QImage& image) {
  writeImage(file, image);
  return readStimulus(file);
}

TEST(LearnedModel, PredictsIsolatedOffCentreObject) {
  const TemporaryDirectory temp_directory;
  QImage image(800, 600, QImage::Format_RGB32);
  image.fill(QColor(150, 150, 140));
  QPainter(&image).fillRect(600, 130, 40, 40, Qt::red);
  const Stimulus stimulus = writeStimulus(temp_directory / "a.png", image);
  const auto model = makeLearnedModel({});
  EXPECT_LT(distance(model->predictPoints({&stimulus, 24}, 1).at(0), {620, 150}), 24);
  const QImage map = model->predictMap({&stimulus, 24});
  EXPECT_EQ(map.size(), image.size());
  EXPECT_GT(map.pixelColor(620, 150).redF(), 0.7);
  EXPECT_LT(map.pixelColor(180, 450).redF(), 0.1);
}

TEST(LearnedModel, AcceptsAnyImageSizeAndScale) {
  const TemporaryDirectory temp_directory;
  const auto model = makeLearnedModel({});
  for (const QSize size : {QSize(1, 1), QSize(3000, 2), QSize(5, 900)}) {
    QImage image(size, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    const Stimulus stimulus = writeStimulus(temp_directory / "a.png", image);
    for (const double px_per_degree : {1.0, 500.0}) {
      for (const Scanpath& path : {model->predictScanpath({&stimulus, px_per_degree}, 9),
                                   model->sampleScanpath({&stimulus, px_per_degree}, 9)}) {
        ASSERT_EQ(path.fixations.size(), 9);
        for (const Fixation& fixation : path.fixations) EXPECT_TRUE(stimulus.size_px.contains(fixation.position_px));
      }
    }
  }
}

TEST(FitReadout, RecoversSyntheticWeights) {
  Random random(1);
  Readout expected{0.5};
  expected[5] = 1;
  expected[kFeatureCount - 1] = -0.7;
  std::vector<ReadoutExample> examples(60);
  for (auto& [stack, fixation_fractions] : examples) {
    stack.create(kFeatureCount, 300);
    for (float& value : stack) value = random.sampleNormal();
    cv::exp(cv::Mat1f(cv::Mat1d(1, kFeatureCount, expected.data())) * stack, fixation_fractions);
    fixation_fractions /= cv::sum(fixation_fractions)[0];
  }
  EXPECT_THAT(fitReadout(examples), testing::Pointwise(testing::DoubleNear(0.02), expected));
}

class LearnedFitTest : public testing::Test {
 protected:
  [[nodiscard]] ModelContext makeContext(std::size_t count, std::vector<std::string> options = {}) const {
    return {std::span(images).first(count), 1, study.layout.getModelsDirectory(), std::move(options)};
  }

  TemporaryDirectory temp_directory;
  Study study = loadStudy(writeColourStudy(temp_directory.getPath()));
  std::vector<ViewedImage> images = selectViewings(study, {}).images;  // Subjects fixate blue discs in the first four.
};

TEST_F(LearnedFitTest, FitsColourPreferenceAndReportsTrainingImages) {
  const Table scores = fitLearned(makeContext(3), {}).scores;
  const auto get_sp = [&](int row) { return std::get<double>(scores.getCell(scores.rows.at(row), "sp").value); };
  EXPECT_GT(get_sp(0), 0.9);
  EXPECT_LT(get_sp(1), 0.5);
  const auto model = makeLearnedModel(makeContext(3));
  EXPECT_TRUE(model->wasFittedTo(*images[0].stimulus));
  EXPECT_FALSE(model->wasFittedTo(*images[3].stimulus));
  EXPECT_GT(computeSp(images[3].scanpaths[0].fixations, model->predictScanpath(images[3], 7).fixations, 8), 0.8);
  EXPECT_FALSE(makeLearnedModel(makeContext(3, {"shipped-weights"}))->wasFittedTo(*images[0].stimulus));
}

TEST_F(LearnedFitTest, CrossValidationExcludesTestImages) {
  // Subjects fixate blue in one image and red in the other, so weights fitted to either are wrong for the other.
  const std::array conflicting_images{images[0], images[4]};
  const Table scores = fitLearned({conflicting_images, 1, study.layout.getModelsDirectory()}, {}).scores;
  EXPECT_LT(std::get<double>(scores.getCell(scores.rows.at(0), "sp").value),
            1.0 / 3);  // Chance level for seven discs.
}

TEST_F(LearnedFitTest, RejectsSingleImageAndInvalidWeights) {
  EXPECT_ERROR(fitLearned(makeContext(1), {}), "at least two different images");
  EXPECT_FALSE(loadFittedWeights(study.layout.getModelsDirectory()));
  writeWeights(study.layout.getModelsDirectory(), {.network_hash = "other"});
  EXPECT_ERROR(makeLearnedModel(makeContext(1)), "network_hash is other");
  writeWeights(study.layout.getModelsDirectory(),
               {.network_hash = getBuiltinWeights().network_hash, .oculomotor_bias = {.sharpness = -1}});
  EXPECT_ERROR(makeLearnedModel(makeContext(1)), "learned.json: the fitted weights cannot be used (sharpness is -1");
}

}  // namespace
}  // namespace gazewright::analysis::learned
