#pragma once

#include "app/train/learned/training_samples.h"
#include "core/base/progress.h"

namespace gazewright::train::learned {

// Adds dropout and backpropagation to the forward pass.
class TrainingPass : public analysis::learned::GazePass {
 public:
  using GazePass::GazePass;

  // Samples the channels of the head's input that the next passes drop.
  void sampleDropout(Random& random);
  // `gradients` has an element per subnetwork.
  void backward(std::span<const float> output_gradient, std::span<nn::Gradients> gradients);
};

// Returns the loss of `output`, and writes d(loss)/d(output) to `gradient`. Each density channel contributes the
// negative log-likelihood of its targets, conditional on `sample.valid_mask`; each label channel its cross-entropy.
double computeLoss(const TrainingSample& sample, std::span<const float> output, std::span<float> gradient);

// Trains a network from random weights, on one thread.
[[nodiscard]] analysis::learned::GazeNetwork trainNetwork(std::span<const TrainingImage> images, int batch_count,
                                                          Random random, const Progress& progress = {});

}  // namespace gazewright::train::learned
