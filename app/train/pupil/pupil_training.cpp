#include "app/train/pupil/pupil_training.h"

#include <format>

#include "app/train/pupil/confidence_fit.h"
#include "app/train/pupil/losses.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/error.h"
#include "core/nn/trainer.h"
#include "tracker/pupil/networks.h"
#include "tracker/pupil/pupil_finder.h"

namespace gazewright::train {
namespace {

constexpr int kRoundCount = 10;
constexpr double kRealImageFraction = 0.14;
constexpr double kBackgroundFraction = 0.06;
constexpr int kFinderBatchSize = 16;
constexpr int kRefinerBatchSize = 48;
constexpr int kEdgeRegressorBatchSize = 24;

std::vector<EyeExample> makeExamples(const PupilTrainingOptions& options, std::uint64_t seed, double real_fraction) {
  std::vector<EyeExample> real_examples;
  if (!options.real_image_directory.empty())
    real_examples = readRealExamples(options.real_image_directory, options.held_out_subjects);
  // Real blinks are rare and are what the synthetic eye models least well, so they are oversampled.
  for (std::size_t i = 0, count = real_examples.size(); i < count; ++i) {
    if (!real_examples[i].pupil) real_examples.insert(real_examples.end(), 2, EyeExample(real_examples[i]));
  }
  std::vector<EyeExample> examples(options.image_count);
  parallelFor(examples.size(), [&](std::size_t i) {
    Random random = Random(seed).fork(i);
    if (!real_examples.empty() && random.sampleBernoulli(real_fraction)) {
      examples[i] = augmentRealExample(real_examples[random.sampleIndex(real_examples.size())], random);
    } else {
      examples[i] =
          random.sampleBernoulli(kBackgroundFraction) ? makeBackgroundExample(random) : makeSyntheticExample(random);
    }
  });
  return examples;
}

// Records the finder's false detections, which the refiner is trained to reject or correct.
void mineHardNegatives(const nn::FixedPointNetwork& network, std::vector<EyeExample>& examples) {
  const auto mine_example = [&](tracker::PupilFinder& pupil_finder, std::size_t index) {
    EyeExample& example = examples[index];
    for (const auto& [circle, probability] : pupil_finder.findCandidates(example.image, example.scale_px < 9 ? 1 : 2)) {
      const bool is_correct = example.visibility != EyeExample::Hidden &&
                              distance(circle.centre, example.pupil->centre) < 0.25 * example.scale_px &&
                              std::abs(std::log(circle.getMajorAxis() / example.scale_px)) < 0.3;
      if (!is_correct) example.hard_negatives.push_back(circle);
    }
  };
  forEachInShards(examples.size(), [&] { return tracker::PupilFinder(network); }, mine_example);
}

// Initialises `network`. Returns a function that trains it until a step, and returns the mean loss of those steps.
template <typename Loss>
std::function<double(int)> startTraining(nn::Network& network, const std::vector<EyeExample>& examples, int step_count,
                                         int batch_size) {
  Random random(batch_size);
  network.initialiseWeights(random);
  return
      [&examples, random, loss = Loss(network),
       trainer = nn::Trainer({&network}, {.step_count = step_count, .batch_size = batch_size})](int end_step) mutable {
        RunningStatistics losses;
        trainer.runStepsUntil(end_step, [&](std::span<nn::Gradients> gradients) {
          losses.add(loss.accumulateGradients(examples[random.sampleIndex(examples.size())], random, gradients[0]));
        });
        return losses.getMean().value();
      };
}

}  // namespace

void PupilTrainingOptions::validate() const {
  requireOption(image_count > 0 && image_count <= 500'000, "images", image_count, "must be from 1 to 500000");
  requireOption(step_count >= kRoundCount, "steps", step_count, "must be at least 10");
}

PupilNetworks trainPupilNetworks(const PupilTrainingOptions& options,
                                 const std::function<void(const std::string&)>& on_progress) {
  options.validate();
  std::vector<EyeExample> examples = makeExamples(options, 1, kRealImageFraction);
  on_progress(std::format("generated {} images", examples.size()));
  PupilNetworks networks{tracker::finder::makeNetwork(), tracker::refiner::makeNetwork(),
                         tracker::edge_regressor::makeNetwork()};
  const std::array trainers{
      startTraining<RefinerLoss>(networks.refiner, examples, options.step_count, kRefinerBatchSize),
      startTraining<FinderLoss>(networks.finder, examples, options.step_count, kFinderBatchSize),
      startTraining<EdgeRegressorLoss>(networks.edge_regressor, examples, options.step_count, kEdgeRegressorBatchSize)};
  for (int round = 1; round <= kRoundCount; ++round) {
    const auto end_step = static_cast<int>(std::int64_t{options.step_count} * round / kRoundCount);
    const std::vector losses = parallelMap(trainers.size(), [&](std::size_t i) { return trainers[i](end_step); });
    on_progress(std::format("step {} of {}: loss of finder {:.3f}, refiner {:.3f}, edge regressor {:.3f}", end_step,
                            options.step_count, losses[1], losses[0], losses[2]));
    if (round == 1 || round == 4) mineHardNegatives(nn::FixedPointNetwork(networks.finder), examples);
  }
  return networks;
}

tracker::ConfidenceModel trainPupilConfidence(const PupilTrainingOptions& options) {
  options.validate();
  return fitConfidence(labelDetections(makeExamples(options, 3, 0.5)));
}

}  // namespace gazewright::train
