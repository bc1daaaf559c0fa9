#include "app/train/learned/network_training.h"

#include <opencv2/core.hpp>

#include "core/nn/trainer.h"

namespace gazewright::train::learned {
namespace {

using namespace analysis;
using namespace analysis::learned;

double computeDensityLoss(const TrainingSample& sample, int channel, std::span<const float> output,
                          std::span<float> gradient) {
  constexpr std::array<double, kDensityChannels> kWeights{1, 0.4, 1.5};
  const cv::Mat1f& counts = sample.counts[channel];
  const int cell_count = static_cast<int>(counts.total());
  const auto get_output_index = [&](int cell) { return cell * kOutputChannels + channel; };
  float max_output = -INFINITY;
  for (int cell = 0; cell < cell_count; ++cell) {
    if (sample.valid_mask(cell) != 0) max_output = std::max(max_output, output[get_output_index(cell)]);
  }
  double target_count = 0;
  double sum = 0;
  double loss = 0;
  for (int cell = 0; cell < cell_count; ++cell) {
    if (sample.valid_mask(cell) == 0) continue;
    sum += gradient[get_output_index(cell)] = std::exp(output[get_output_index(cell)] - max_output);
    target_count += counts(cell);
    loss -= counts(cell) * (output[get_output_index(cell)] - max_output);
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    if (sample.valid_mask(cell) == 0) continue;
    gradient[get_output_index(cell)] =
        static_cast<float>(kWeights[channel] * (gradient[get_output_index(cell)] * target_count / sum - counts(cell)));
  }
  return target_count > 0 ? kWeights[channel] * (loss + target_count * std::log(sum)) : 0;
}

// Faces and text attract the most fixations. Much larger weights would let the label loss dominate the gaze loss.
float getLabelWeight(int channel) {
  if (channel == kObjectChannel) return 0.04F;
  const std::string_view attribute = kAttributes[channel - kObjectChannel - 1];
  return attribute == "face" || attribute == "text" ? 0.2F : 0.015F;
}

double computeLabelLoss(const TrainingSample& sample, std::span<const float> output, std::span<float> gradient) {
  double loss = 0;
  for (int cell = 0; cell < std::ssize(output) / kOutputChannels; ++cell) {
    if (sample.valid_mask(cell) == 0) continue;
    const auto [y, x] = std::div(cell, sample.valid_mask.cols);
    const std::array corners{sample.labels(2 * y, 2 * x), sample.labels(2 * y, 2 * x + 1),
                             sample.labels(2 * y + 1, 2 * x), sample.labels(2 * y + 1, 2 * x + 1)};
    for (int channel = kObjectChannel; channel < kOutputChannels; ++channel) {
      const float weight = getLabelWeight(channel);
      const auto positive_count =
          std::ranges::count_if(corners, [&](LabelBits labels) { return (labels >> channel & 1) != 0; });
      const float target_probability = static_cast<float>(positive_count) / 4;
      const float log_odds = output[cell * kOutputChannels + channel];
      const float probability = 1 / (1 + std::exp(-std::clamp(log_odds, -15.0F, 15.0F)));
      gradient[cell * kOutputChannels + channel] = weight * (probability - target_probability);
      loss += weight * ((1 - target_probability) * log_odds - std::log(probability));
    }
  }
  return loss;
}

}  // namespace

void TrainingPass::sampleDropout(Random& random) {
  constexpr float kDropoutRate = 0.1F;
  for (float& factor : dropout_factors_) factor = random.sampleBernoulli(kDropoutRate) ? 0 : 1 / (1 - kDropoutRate);
}

void TrainingPass::backward(std::span<const float> output_gradient, std::span<nn::Gradients> gradients) {
  head_.backward(output_gradient, gradients[2]);
  const auto [columns, rows] = head_.getInputSize();
  std::vector<float> context_gradient(static_cast<std::size_t>(columns * rows / 4) * kContextChannels);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const float* from = &head_.getInputGradient(x, y)[kDetailChannels];
      float* to = &context_gradient[(y / 2 * columns / 2 + x / 2) * kContextChannels];
      for (int c = 0; c < kContextChannels; ++c) to[c] += from[c] * dropout_factors_[kDetailChannels + c];
    }
  }
  context_.backward(context_gradient, gradients[1]);
  std::vector<float> detail_gradient(static_cast<std::size_t>(columns * rows) * kDetailChannels);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const std::span<const float> head_gradient = head_.getInputGradient(x, y);
      const std::span<const float> context_input_gradient = context_.getInputGradient(x, y);
      float* to = &detail_gradient[(y * columns + x) * kDetailChannels];
      for (int c = 0; c < kDetailChannels; ++c)
        to[c] = head_gradient[c] * dropout_factors_[c] + context_input_gradient[c];
    }
  }
  detail_.backward(detail_gradient, gradients[0]);
}

double computeLoss(const TrainingSample& sample, std::span<const float> output, std::span<float> gradient) {
  std::ranges::fill(gradient, 0);
  double loss = sample.labels.empty() ? 0 : computeLabelLoss(sample, output, gradient);
  for (int channel = 0; channel < kDensityChannels; ++channel)
    loss += computeDensityLoss(sample, channel, output, gradient);
  return loss;
}

GazeNetwork trainNetwork(std::span<const TrainingImage> images, int batch_count, Random random,
                         const Progress& progress) {
  GazeNetwork network;
  for (nn::Network* subnetwork : network.getSubnetworks()) subnetwork->initialiseWeights(random);
  constexpr float kInitialLabelLogOdds = -3;
  std::ranges::fill(std::span(network.head.layers.back().bias).subspan(kObjectChannel), kInitialLabelLogOdds);
  TrainingPass pass(network, getTrainingSampleSize());
  std::vector<float> gradient(static_cast<std::size_t>((getTrainingSampleSize() / kCellSide).area()) * kOutputChannels);
  const auto accumulate_gradients = [&](std::span<nn::Gradients> gradients) {
    const TrainingSample sample = generateTrainingSample(images, random);
    pass.sampleDropout(random);
    computeLoss(sample, pass.forward(sample.view), gradient);
    pass.backward(gradient, gradients);
  };
  nn::Trainer(network.getSubnetworks(),
              {.step_count = batch_count, .batch_size = 4, .learning_rate = 3e-3, .weight_decay = 0.2})
      .runSteps(accumulate_gradients, progress);
  return network;
}

}  // namespace gazewright::train::learned
