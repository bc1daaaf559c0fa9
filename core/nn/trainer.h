#pragma once

#include <array>
#include <functional>

#include "core/base/progress.h"
#include "core/nn/pass.h"

namespace gazewright::inline core::nn {

enum class Optimiser {
  Adam,
  Muon,  // Orthogonalised momentum for the weights of hidden layers, and Adam for the rest. Needs fewer samples.
  Rprop  // For full batches. Ignores `learning_rate`; `weight_decay` is an L2 penalty on the batch's summed loss.
};

struct TrainerOptions {
  Optimiser optimiser = Optimiser::Muon;
  int step_count = 1000;        // The learning rate warms up, then follows a cosine to 0 at the last step.
  int batch_size = 1;           // Backward passes per step.
  double learning_rate = 2e-3;  // Approximate maximum change of a weight per step.
  double weight_decay = 0.05;

  void validate() const;
};

// The training loop, for a network or for the subnetworks of one model.
class Trainer {
 public:
  // Runs a forward and a backward pass on one sample. `gradients` has an element per network.
  using AccumulateGradients = std::function<void(std::span<Gradients> gradients)>;

  // `networks` must have their initial weights, and must outlive the trainer.
  Trainer(std::vector<Network*> networks, const TrainerOptions& options);

  // Runs all remaining steps.
  void runSteps(const AccumulateGradients& accumulate_gradients, const Progress& progress = {}) {
    runStepsUntil(options_.step_count, accumulate_gradients, progress);
  }
  // Runs steps until `end_step` of them are complete.
  void runStepsUntil(int end_step, const AccumulateGradients& accumulate_gradients, const Progress& progress = {});

 private:
  // Per parameter. Adam: the mean and mean square of the gradient. Muon: the momentum. Rprop: the last sign and the
  // step size.
  using OptimiserState = std::array<Floats, 2>;
  struct LayerState {
    OptimiserState weights;
    OptimiserState bias;
  };

  void updateNetwork(std::size_t network_index, float learning_rate);

  std::vector<Network*> networks_;
  TrainerOptions options_;
  std::vector<Gradients> gradients_;
  std::vector<std::vector<LayerState>> layer_states_;
  int completed_steps_ = 0;
};

}  // namespace gazewright::inline core::nn
