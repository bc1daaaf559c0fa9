#include <gmock/gmock.h>

#include <QPainter>
#include <opencv2/core.hpp>

#include "analysis/metrics/scanmatch.h"
#include "analysis/models/learned/learned_model.h"
#include "analysis/models/learned/weights.h"
#include "app/train/learned/ensemble_training.h"
#include "app/train/learned/network_training.h"
#include "app/train/scene_dataset.h"
#include "core/base/descriptive_statistics.h"
#include "core/storage/images.h"
#include "tests/support/colour_study.h"
#include "tests/support/files.h"

namespace gazewright::train::learned {
namespace {

using namespace analysis;
using namespace analysis::learned;

TrainingSample makeNoiseSample(Random& random) {
  const cv::Size size(48, 32);
  const cv::Size grid = size / kCellSide;
  TrainingSample sample{.view = {cv::Mat3f(size), makePositionTransform(grid)},
                        .valid_mask = cv::Mat1b(grid, 1),
                        .labels = cv::Mat1w(grid * 2)};
  sample.valid_mask.col(0) = 0;
  for (float& value : cv::Mat1f(sample.view.colours.reshape(1))) value = random.sampleNormal();
  for (LabelBits& labels : sample.labels) labels = random.generateBits();
  for (cv::Mat1f& counts : sample.counts) {
    counts.create(grid);
    for (float& count : counts) count = random.sampleUniform();
  }
  return sample;
}

TEST(GazeNetwork, SubnetworkGradientsMatchFiniteDifferences) {
  Random random(1);
  GazeNetwork network;
  for (nn::Network* part : network.getSubnetworks()) part->initialiseWeights(random);
  const TrainingSample sample = makeNoiseSample(random);
  TrainingPass pass(network, sample.view.colours.size());
  std::vector<float> gradient(sample.valid_mask.total() * kOutputChannels);
  Random dropout(2);
  pass.sampleDropout(dropout);
  const auto compute_loss = [&] { return computeLoss(sample, pass.forward(sample.view), gradient); };
  std::array gradients{nn::Gradients(network.detail), nn::Gradients(network.context), nn::Gradients(network.head)};
  compute_loss();
  pass.backward(gradient, gradients);
  for (std::size_t part = 0; part < gradients.size(); ++part) {
    // The directional derivative along the gradient equals its norm.
    const cv::Mat1f weights(1, std::ssize(gradients[part].layers[0].weights),
                            network.getSubnetworks()[part]->layers[0].weights.data());
    const cv::Mat1f weight_gradients(1, weights.cols, gradients[part].layers[0].weights.data());
    constexpr double kStep = 2e-3;
    const auto compute_loss_after_step = [&](double step) {
      cv::scaleAdd(weight_gradients, step / cv::norm(weight_gradients), weights, weights);
      return compute_loss();
    };
    const double forward_loss = compute_loss_after_step(kStep);
    const double backward_loss = compute_loss_after_step(-2 * kStep);
    compute_loss_after_step(kStep);
    EXPECT_NEAR((forward_loss - backward_loss) / (2 * kStep) / cv::norm(weight_gradients), 1, 0.02) << part;
  }
}

TEST(TrainingSamples, AugmentationKeepsTargetsAndLabelsOnObject) {
  const TemporaryDirectory temp_directory;
  QImage image(400, 300, QImage::Format_RGB32);
  image.fill(Qt::black);
  QPainter(&image).fillRect(250, 80, 40, 40, Qt::white);
  writeImage(temp_directory / "a.png", image);
  PixelMask mask;
  for (int y = 80; y < 120; ++y) mask.runs.push_back({y, 250, 40});
  const Stimulus stimulus{
      .path = temp_directory / "a.png", .size_px = {400, 300}, .aois = {{.name = "1", .region = mask}}};
  const ViewedImage viewed{.stimulus = &stimulus, .scanpaths = {{.fixations = {{{270, 100}}}}}};
  const std::array images{TrainingImage(viewed, {{"1", 1 << kObjectChannel}})};
  Random random(1);
  int target_count = 0;
  int on_object_count = 0;
  for (int i = 0; i < 30; ++i) {
    const TrainingSample sample = generateTrainingSample(images, random);
    cv::Mat1f luminance;
    cv::extractChannel(sample.view.colours, luminance, 0);
    std::vector<cv::Point> cells;
    cv::findNonZero(sample.counts[kGazeChannel] > 0.5, cells);
    for (const cv::Point cell : cells) {
      ++target_count;
      const bool is_white =
          luminance(cell * kCellSide + cv::Point(4, 4)) > 0.95 * cv::norm(cv::max(luminance, 0), cv::NORM_INF);
      on_object_count += is_white && sample.labels(cell * 2) == 1 << kObjectChannel ? 1 : 0;
    }
  }
  EXPECT_GT(target_count, 30);  // Pasted copies add their own targets.
  EXPECT_GE(on_object_count, 0.95 * target_count);
}

TEST(TrainLearned, LearnsSyntheticPreferenceAndExcludesValidationImages) {
  const TemporaryDirectory temp_directory;
  writeColourStudy(temp_directory.getPath());
  temp_directory.writeFile("dataset/validation.txt", "b0.png\nb1.png\nb2.png\nb3.png\n");
  temp_directory.writeFile("dataset/images.csv", "image,px_per_degree\nr0.png,8\nr1.png,8\nr2.png,8\nr3.png,8\n");
  const Table table =
      trainWeights({.dataset_directories = {temp_directory / "dataset"}, .batch_count = 35, .use_hold_out = true},
                   temp_directory / "out");
  EXPECT_EQ(table.getCell(table.rows.at(0), "images"), Cell(1));
  EXPECT_GT(std::get<double>(table.getCell(table.rows[0], "sp").value), 0.8);  // Chance level is 1/3.
  const std::string weights = readText(getWeightsPath(temp_directory / "out"));
  for (const std::string name : {"b0", "r0", "r1"}) {
    const std::string hash = computeFileHash(temp_directory / "dataset/images" / (name + ".png"));
    EXPECT_EQ(weights.find(hash) != std::string::npos, name == "r1") << name;
  }
}

TEST(LearnedModelOnScenes, BuiltinWeightsListExactlyTheTrainingImages) {
  SKIP_WITHOUT_SHARED_DATA();
  std::set<std::string> expected_hashes;
  for (const char* name : {"scenes/osie", "scenes/scene"}) {
    for (const auto& [file, stimulus] : readTrainingSet(getSharedDataPath(name)).stimuli)
      expected_hashes.insert(stimulus.hash);
  }
  EXPECT_EQ(getBuiltinWeights().image_hashes, expected_hashes);
}

TEST(LearnedModelOnScenes, SampledScanpathsMatchObservedOnHeldOutImages) {
  SKIP_WITHOUT_SHARED_DATA();
  Dataset dataset = readDataset(getSharedDataPath("scenes/osie"));
  const auto model = makeLearnedModel({});
  std::erase_if(dataset.stimuli, [&](const auto& entry) { return model->wasFittedTo(entry.second); });
  const std::vector<ViewedImage> images = makeViewedImages(dataset);
  ASSERT_EQ(images.size(), 100);
  const auto sampled =
      parallelMap(images.size(), [&](std::size_t index) { return model->sampleScanpath(images[index], 30); });
  RunningStatistics scanmatch_scores;
  std::array<std::vector<double>, 2> amplitudes_px;
  std::array<std::vector<double>, 2> durations_ms;
  for (std::size_t index = 0; index < images.size(); ++index) {
    for (const Scanpath& observed : images[index].scanpaths) {
      const std::array<std::span<const Fixation>, 2> pair{observed.fixations,
                                                          sampled[index].getFirstFixations(observed.fixations.size())};
      scanmatch_scores.add(computeScanMatch(pair[0], pair[1], images[index].stimulus->size_px));
      for (int source_index = 0; source_index < 2; ++source_index) {
        for (std::size_t i = 1; i < pair[source_index].size(); ++i) {
          amplitudes_px[source_index].push_back(
              distance(pair[source_index][i - 1].position_px, pair[source_index][i].position_px));
          durations_ms[source_index].push_back(pair[source_index][i].duration_ms.value());
        }
      }
    }
  }
  EXPECT_GT(scanmatch_scores.getMean().value(), 0.263);  // The score of the baseline `centre`.
  // Each quartile of the observed values is about the same quantile of the sampled values.
  for (const auto& [observed_values, sampled_values] : {amplitudes_px, durations_ms}) {
    for (const double fraction : {0.25, 0.5, 0.75}) {
      const auto below_count = std::ranges::count_if(
          sampled_values, [limit = computeQuantile(observed_values, fraction)](double value) { return value < limit; });
      EXPECT_NEAR(1.0 * below_count / sampled_values.size(), fraction, 0.1);
    }
  }
}

}  // namespace
}  // namespace gazewright::train::learned
