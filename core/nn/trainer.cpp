#include "core/nn/trainer.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/base/error.h"

namespace gazewright::inline core::nn {
namespace {

constexpr float kMomentum = 0.9F;
constexpr float kSecondMomentDecay = 0.99F;
constexpr float kEpsilon = 1e-12F;  // Also prevents slow denormal values in the moments of dead units.

Floats computeProduct(const Floats& left, std::span<const int> rows, std::span<const int> columns, const Floats& right,
                      int width) {
  Floats out(rows.size() * width);
  const std::vector<int> out_rows = makeStridedOffsets(static_cast<int>(rows.size()), width);
  multiplyMatrices({left.data(), rows, columns, right.data(), width, out.data(), out_rows.data()});
  return out;
}

// Moves all singular values towards 1 by Newton-Schulz iteration: X becomes X (a + b G + c G G), where G = X'X.
Floats orthogonaliseMatrix(Floats matrix, int width) {
  const float frobenius_norm = std::sqrt(std::inner_product(matrix.begin(), matrix.end(), matrix.begin(), kEpsilon));
  for (float& value : matrix) value /= frobenius_norm;
  const std::vector<int> rows = makeStridedOffsets(static_cast<int>(matrix.size()) / width, width);
  const std::vector<int> columns = makeStridedOffsets(width, 1);
  const std::vector<int> square_rows = makeStridedOffsets(width, width);
  for (int iteration = 0; iteration < 5; ++iteration) {
    const Floats gram = computeProduct(matrix, columns, rows, matrix, width);
    Floats factor = computeProduct(gram, square_rows, columns, gram, width);
    for (std::size_t i = 0; i < factor.size(); ++i) factor[i] = 2.0315F * factor[i] - 4.775F * gram[i];
    for (int i = 0; i < width; ++i) factor[i * (width + 1)] += 3.4445F;
    matrix = computeProduct(matrix, rows, columns, factor, width);
  }
  return matrix;
}

void applyMuonStep(Layer& layer, Floats gradient, Floats& momentum, float learning_rate) {
  momentum.resize(gradient.size());
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    momentum[i] = kMomentum * momentum[i] + gradient[i] + kEpsilon;
    gradient[i] += kMomentum * momentum[i];
  }
  const Floats update = orthogonaliseMatrix(std::move(gradient), layer.shape.channels);
  // Approximately matches the root mean square of an Adam update.
  const float scale =
      learning_rate * 0.25F * std::sqrt(static_cast<float>(std::max(layer.getFanIn(), layer.shape.channels)));
  for (std::size_t i = 0; i < update.size(); ++i) layer.weights[i] -= scale * update[i];
}

void applyAdamStep(Floats& values, const Floats& gradient, std::array<Floats, 2>& state, float learning_rate,
                   int step_number) {
  auto& [mean, mean_square] = state;
  mean.resize(values.size());
  mean_square.resize(values.size());
  const float scale =
      learning_rate * std::sqrt(1 - std::pow(kSecondMomentDecay, step_number)) / (1 - std::pow(kMomentum, step_number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    mean[i] += (1 - kMomentum) * (gradient[i] + kEpsilon - mean[i]);
    mean_square[i] += (1 - kSecondMomentDecay) * (gradient[i] * gradient[i] + kEpsilon - mean_square[i]);
    values[i] -= scale * mean[i] / std::sqrt(mean_square[i]);
  }
}

// Resilient backpropagation (Riedmiller and Braun) without backtracking. Each weight has its own step size, which grows
// while the gradient's sign is constant and shrinks when it changes.
void applyRpropStep(Floats& values, const Floats& gradient, std::array<Floats, 2>& state, float decay) {
  auto& [previous_signs, step_sizes] = state;
  previous_signs.resize(values.size());
  step_sizes.resize(values.size(), 0.01F);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float penalised_gradient = gradient[i] + decay * values[i];
    const float sign = penalised_gradient > 0 ? 1 : penalised_gradient < 0 ? -1 : 0;
    const float agreement = sign * previous_signs[i];
    step_sizes[i] = std::clamp(step_sizes[i] * (agreement > 0 ? 1.2F : agreement < 0 ? 0.5F : 1), 1e-6F, 0.1F);
    previous_signs[i] = agreement < 0 ? 0 : sign;
    values[i] -= previous_signs[i] * step_sizes[i];
  }
}

}  // namespace

void TrainerOptions::validate() const {
  requireOption(step_count > 0, "step_count", step_count, "must be positive");
  requireOption(batch_size > 0, "batch_size", batch_size, "must be positive");
  requireOption(learning_rate > 0, "learning_rate", learning_rate, "must be positive");
  requireOption(weight_decay >= 0, "weight_decay", weight_decay, "must not be negative");
}

Trainer::Trainer(std::vector<Network*> networks, const TrainerOptions& options)
    : networks_(std::move(networks)), options_(options) {
  options.validate();
  for (const Network* network : networks_) {
    gradients_.emplace_back(*network);
    layer_states_.emplace_back(network->layers.size());
  }
}

void Trainer::runStepsUntil(int end_step, const AccumulateGradients& accumulate_gradients, const Progress& progress) {
  while (completed_steps_ < end_step) {
    const double completed_fraction = std::min(1.0, static_cast<double>(completed_steps_) / options_.step_count);
    progress.reportFraction(completed_fraction);
    for (int i = 0; i < options_.batch_size; ++i) accumulate_gradients(gradients_);
    const double warmup_factor = std::min(1.0, ++completed_steps_ / std::min(200.0, 0.05 * options_.step_count));
    const float learning_rate =
        options_.learning_rate * warmup_factor * (1 + std::cos(completed_fraction * std::numbers::pi)) / 2;
    for (std::size_t i = 0; i < networks_.size(); ++i) updateNetwork(i, learning_rate);
  }
}

void Trainer::updateNetwork(std::size_t network_index, float learning_rate) {
  Network& network = *networks_[network_index];
  const float decay_factor = 1 - learning_rate * options_.weight_decay;
  for (auto [layer, gradients, state] :
       std::views::zip(network.layers, gradients_[network_index].layers, layer_states_[network_index])) {
    if (options_.optimiser == Optimiser::Rprop) {
      applyRpropStep(layer.weights, gradients.weights, state.weights, options_.weight_decay);
      applyRpropStep(layer.bias, gradients.bias, state.bias, 0);
      continue;
    }
    for (float& weight : layer.weights) weight *= decay_factor;
    const bool is_hidden = (&layer != &network.layers.front() || network.needs_input_gradient) &&
                           (&layer != &network.layers.back() || network.has_output_relu);
    if (options_.optimiser == Optimiser::Muon && is_hidden) {
      applyMuonStep(layer, gradients.weights, state.weights[0], learning_rate);
    } else {
      applyAdamStep(layer.weights, gradients.weights, state.weights, learning_rate, completed_steps_);
    }
    applyAdamStep(layer.bias, gradients.bias, state.bias, learning_rate, completed_steps_);
  }
  gradients_[network_index].resetSums(network);
}

}  // namespace gazewright::inline core::nn
