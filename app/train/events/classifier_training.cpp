#include "app/train/events/classifier_training.h"

#include <map>

#include "app/train/events/simulated_eye.h"
#include "app/train/events/simulated_tracker.h"
#include "core/gaze/events/adaptive_detector.h"
#include "core/nn/trainer.h"

namespace gazewright::train::events {
namespace {

constexpr int kSimulatedSubjectCount = 3500;
constexpr int kTrackersPerTrial = 400;
constexpr int kStepCount = 30000;
constexpr double kViewingMs = 5000;
constexpr std::size_t kFoldCount = 3;
// On static images, samples that the coders labelled as pursuit are slow drift, which should not end a fixation.
constexpr int kPursuit = 4;

LabelledTrace makeLabelledTrace(const LabelledTrial& trial) {
  LabelledTrace trace{trial.samples, std::vector<double>(trial.samples.size())};
  for (std::size_t index = 0; index < trace.samples.size(); ++index) {
    if (auto& position = trace.samples[index].position_px) position = *position / trial.px_per_degree;
    for (const auto& coder : trial.labels) {
      if (coder[index] == LabelledTrial::kFixation || coder[index] == kPursuit) ++trace.fixation_probabilities[index];
    }
    trace.fixation_probabilities[index] /= static_cast<double>(trial.labels.size());
  }
  return trace;
}

// A trial's name starts with its subject id.
std::string getSubjectId(const LabelledTrial& trial) { return trial.name.substr(0, trial.name.find('_')); }

}  // namespace

nn::Network trainFixationClassifier(const FixationTrainingSet& training_set, int step_count, Random random) {
  constexpr std::size_t kWindowLength = 64;
  constexpr std::size_t kRadius = FixationClassifier::kReceptiveRadius;
  nn::Network network = FixationClassifier::makeNetwork();
  network.initialiseWeights(random);
  for (nn::Layer& layer : std::span(network.layers).first(network.layers.size() - 1))
    layer.disableChannels(FixationClassifier::kHiddenChannels);
  nn::Pass pass(network, {kWindowLength, 1});
  const auto accumulate_gradients = [&](std::span<nn::Gradients> gradients) {
    const std::size_t start = random.sampleIndex(training_set.targets.size() - kWindowLength);
    const std::span<const float> outputs =
        pass.forward(std::span(training_set.features)
                         .subspan(start * BinFeatures::kFeatureCount, kWindowLength * BinFeatures::kFeatureCount));
    std::array<float, kWindowLength * nn::kChannelBlock> gradient{};
    for (std::size_t bin = kRadius; bin < kWindowLength - kRadius; ++bin) {
      const float target = training_set.targets[start + bin];
      if (target == FixationTrainingSet::kNoTarget) continue;
      const float log_odds = std::clamp(outputs[bin * nn::kChannelBlock], -30.F, 30.F);
      gradient[bin * nn::kChannelBlock] = 1 / (1 + std::exp(-log_odds)) - target;
    }
    pass.backward(gradient, gradients[0]);
  };
  const nn::TrainerOptions options{.optimiser = nn::Optimiser::Adam,
                                   .step_count = step_count,
                                   .batch_size = 16,
                                   .learning_rate = 0.01,
                                   .weight_decay = 0.01};
  nn::Trainer({&network}, options).runSteps(accumulate_gradients);
  return network;
}

nn::Network trainOnTrials(const std::vector<LabelledTrial>& trials) {
  Random random(1);
  FixationTrainingSet training_set;
  for (int subject_index = 0; subject_index < kSimulatedSubjectCount; ++subject_index) {
    training_set.addTrace(simulateTracker(simulateEye(kViewingMs, random), random));
  }
  for (const LabelledTrial& trial : trials) {
    const LabelledTrace trace = makeLabelledTrace(trial);
    for (int tracker_index = 0; tracker_index < kTrackersPerTrial; ++tracker_index)
      training_set.addTrace(simulateTracker(trace, random));
  }
  return trainFixationClassifier(training_set, kStepCount, random);
}

Table crossValidate(const Path& directory) {
  const std::vector<LabelledTrial> native_trials = readLabelledTrials(directory, "native");
  std::map<std::string, std::size_t> fold_by_subject;
  for (const LabelledTrial& trial : native_trials)
    fold_by_subject.emplace(getSubjectId(trial), fold_by_subject.size() % kFoldCount);
  std::vector<nn::Network> networks;
  for (std::size_t fold = 0; fold < kFoldCount; ++fold) {
    std::vector<LabelledTrial> training_trials = native_trials;
    std::erase_if(training_trials,
                  [&](const LabelledTrial& trial) { return fold_by_subject.at(getSubjectId(trial)) == fold; });
    networks.push_back(trainOnTrials(training_trials));
  }
  Table table({"rate", "kappa"});
  for (const std::string_view rate : kLabelledRates) {
    const double kappa = computeMeanKappa(readLabelledTrials(directory, rate), [&](const LabelledTrial& trial) {
      const nn::Network& network = networks[fold_by_subject.at(getSubjectId(trial))];
      return parseEvents(trial.samples, std::make_unique<AdaptiveDetector>(trial.px_per_degree, network));
    });
    table.addRow({rate, kappa});
  }
  return table;
}

}  // namespace gazewright::train::events
