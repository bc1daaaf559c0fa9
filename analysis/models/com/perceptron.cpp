#include "analysis/models/com/perceptron.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace gazewright::analysis::com {
namespace {

// One pass takes this many examples, as the pixels of one row.
constexpr int kExamplesPerPass = 128;

nn::LayerShape makeDenseLayer(int unit_count) {
  return {.channels = nn::roundUpToChannelBlock(unit_count), .kernel = 1};
}

// Rprop takes a step per epoch, and the other optimisers a step per pass.
nn::TrainerOptions makeTrainerOptions(nn::Optimiser optimiser, int example_count) {
  if (optimiser == nn::Optimiser::Rprop) {
    return {.optimiser = optimiser,
            .step_count = 200,
            .batch_size = (example_count + kExamplesPerPass - 1) / kExamplesPerPass,
            .weight_decay = 1e-4F * example_count};
  }
  constexpr int kEpochCount = 20;
  return {.optimiser = optimiser,
          .step_count = std::max(200, kEpochCount * example_count / kExamplesPerPass),
          .weight_decay = 0.1};
}

}  // namespace

void Examples::addExample(std::span<const float> input, std::span<const float> target) {
  append({cv::Mat1f(1, static_cast<int>(input.size()), const_cast<float*>(input.data())),
          cv::Mat1f(1, static_cast<int>(target.size()), const_cast<float*>(target.data()))});
}

void Examples::append(const Examples& other) {
  inputs.push_back(static_cast<const cv::Mat&>(other.inputs));
  targets.push_back(static_cast<const cv::Mat&>(other.targets));
}

Perceptron::Perceptron(int input_count, int hidden_count, int output_count, OutputType output_type)
    : input_mean(1, input_count, 0.0F),
      input_scale(1, input_count, 1.0F),
      network(input_count, std::array{makeDenseLayer(hidden_count), makeDenseLayer(output_count)}),
      hidden_count_(hidden_count),
      output_count_(output_count),
      output_type_(output_type) {}

void Perceptron::standardiseInput(const float* input, float* out) const {
  const float* mean = input_mean[0];
  const float* scale = input_scale[0];
  for (int i = 0, count = input_mean.cols; i < count; ++i) out[i] = (input[i] - mean[i]) * scale[i];
}

// Softmax with an implicit extra class whose logit is 0.
void Perceptron::applyActivation(std::span<float> outputs) const {
  if (output_type_ == OutputType::Regression) return;
  constexpr float kMinLogit = -30;  // Avoids slow denormal arithmetic in training.
  const float max_logit = std::max(0.0F, std::ranges::max(outputs));
  float sum = std::exp(-max_logit);
  for (float& value : outputs) sum += value = std::exp(std::max(value - max_logit, kMinLogit));
  for (float& value : outputs) value /= sum;
}

std::vector<float> Perceptron::operator()(std::span<const float> input) const {
  std::vector<float> values(input.size());
  standardiseInput(input.data(), values.data());
  nn::Pass pass(network, {1, 1});
  const auto outputs = pass.forward(values).first(output_count_);
  values.assign(outputs.begin(), outputs.end());
  applyActivation(values);
  return values;
}

void Perceptron::fitStandardisation(const cv::Mat1f& inputs) {
  cv::Mat1f variance(input_mean.size(), 0.0F);
  cv::reduce(inputs, input_mean, 0, cv::REDUCE_AVG);
  for (int row = 0; row < inputs.rows; ++row) {
    const float* input = inputs[row];
    for (int i = 0; i < variance.cols; ++i) variance(0, i) += square(input[i] - input_mean(0, i)) / inputs.rows;
  }
  cv::pow(variance + (0.05 * cv::mean(variance)[0] + 1e-6), -0.5, input_scale);
}

// The classification loss is cross-entropy. The regression loss is Euclidean distance, smoothed near 0, so that for a
// window with two objects the optimum is one of them and not their midpoint.
void Perceptron::convertToGradient(std::span<float> outputs, const float* targets) const {
  constexpr double kSmoothingRadius = 0.05;
  applyActivation(outputs);
  double squared_norm = square(kSmoothingRadius);
  for (int k = 0; k < output_count_; ++k) squared_norm += square(outputs[k] -= targets[k]);
  if (output_type_ == OutputType::Classification) return;
  for (float& value : outputs) value /= std::sqrt(squared_norm);
}

void Perceptron::fitWeights(const Examples& examples, nn::Optimiser optimiser, Random random,
                            const Progress& progress) {
  fitStandardisation(examples.inputs);
  network.initialiseWeights(random);
  network.layers.front().disableChannels(hidden_count_);
  const int example_count = examples.inputs.rows;
  const nn::TrainerOptions options = makeTrainerOptions(optimiser, example_count);
  nn::Pass pass(network, {kExamplesPerPass, 1});
  nn::Floats inputs(static_cast<std::size_t>(kExamplesPerPass) * examples.inputs.cols);
  nn::Floats output_gradient;
  int pass_index = 0;
  const auto accumulate_gradients = [&](std::span<nn::Gradients> gradients) {
    const int first_row = pass_index++ % options.batch_size * kExamplesPerPass;
    std::array<int, kExamplesPerPass> rows{};
    for (int i = 0; i < kExamplesPerPass; ++i) {
      rows[i] = optimiser == nn::Optimiser::Rprop ? (first_row + i) % example_count : random.sampleIndex(example_count);
      standardiseInput(examples.inputs[rows[i]], &inputs[i * examples.inputs.cols]);
    }
    const std::span<const float> outputs = pass.forward(inputs);
    output_gradient.assign(outputs.size(), 0);
    for (int i = 0; i < kExamplesPerPass; ++i) {
      const std::size_t start = i * outputs.size() / kExamplesPerPass;
      std::copy_n(&outputs[start], output_count_, &output_gradient[start]);
      convertToGradient(std::span(output_gradient).subspan(start, output_count_), examples.targets[rows[i]]);
    }
    pass.backward(output_gradient, gradients[0]);
  };
  nn::Trainer({&network}, options).runSteps(accumulate_gradients, progress);
  network.loadWeights(network.serialiseWeights());
}

}  // namespace gazewright::analysis::com
