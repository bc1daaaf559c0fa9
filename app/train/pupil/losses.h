#pragma once

#include <array>

#include "app/train/pupil/eye_example.h"
#include "core/nn/pass.h"
#include "tracker/pupil/edge_strip.h"
#include "tracker/pupil/patch.h"

// Each accumulateGradients samples a random input from `example`, runs the network on it, adds the gradient of the loss
// to `gradients`, and returns the loss.
namespace gazewright::train {

class FinderLoss {
 public:
  explicit FinderLoss(const nn::Network& network);
  double accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients);

 private:
  tracker::PatchSampler sampler_;
  std::array<nn::Pass, 3> passes_;
};

class RefinerLoss {
 public:
  explicit RefinerLoss(const nn::Network& network);
  double accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients);

 private:
  tracker::PatchSampler sampler_;
  nn::Pass pass_;
};

class EdgeRegressorLoss {
 public:
  explicit EdgeRegressorLoss(const nn::Network& network);
  double accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients);

 private:
  tracker::EdgeStrip strip_;
  nn::Pass pass_;
};

}  // namespace gazewright::train
