#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numeric>

#include "core/nn/fixed_point_pass.h"
#include "core/nn/trainer.h"
#include "tests/support/files.h"

namespace gazewright::inline core::nn {
namespace {

std::vector<float> generateNoise(std::size_t count, Random& random) {
  std::vector<float> values(count);
  for (float& value : values) value = random.sampleNormal();
  return values;
}

// Returns a network with every layer type, and widths of one, two and three channel blocks.
Network makeMixedNetwork(Random& random) {
  const std::vector<LayerShape> shapes{
      {.channels = 16, .kernel = 4, .stride = 2},
      {.channels = 48, .stride = 2},
      {.channels = 48, .dilation = 2, .residual = true},
      {.channels = 48, .dilation = 2, .residual = true, .adds_after_relu = true, .one_dimensional = true},
      {.channels = 32, .padded = false},
      {.kernel = 1}};
  Network network(2, shapes);
  network.initialiseWeights(random);
  for (Layer& layer : network.layers) std::ranges::copy(generateNoise(layer.bias.size(), random), layer.bias.begin());
  return network;
}

// Scalar reference implementation of a layer in double precision.
std::vector<double> applyReferenceLayer(const Layer& layer, const std::vector<double>& input, Size& size,
                                        bool apply_relu) {
  const LayerShape& shape = layer.shape;
  const int effective_kernel = shape.dilation * (shape.kernel - 1) + 1 - 2 * shape.getPadding();
  const Size out{(size.width - effective_kernel) / shape.stride + 1,
                 (size.height - (shape.one_dimensional ? 1 : effective_kernel)) / shape.stride + 1};
  const int row_padding = shape.one_dimensional ? 0 : shape.getPadding();
  std::vector<double> output;
  for (int i = 0; i < out.width * out.height * shape.channels; ++i) {
    const auto [pixel, channel] = std::div(i, shape.channels);
    double sum = layer.bias[channel] + (shape.residual && !shape.adds_after_relu ? input[i] : 0);
    for (int k = 0; k < layer.getFanIn(); ++k) {
      const auto [tap, input_channel] = std::div(k, layer.input_channels);
      const int x = pixel % out.width * shape.stride + tap % shape.kernel * shape.dilation - shape.getPadding();
      const int y = pixel / out.width * shape.stride + tap / shape.kernel * shape.dilation - row_padding;
      if (x < 0 || y < 0 || x >= size.width || y >= size.height) continue;
      sum += input[(y * size.width + x) * layer.input_channels + input_channel] *
             layer.weights[k * shape.channels + channel];
    }
    output.push_back((apply_relu ? std::max(sum, 0.0) : sum) + (shape.adds_after_relu ? input[i] : 0));
  }
  size = out;
  return output;
}

std::vector<double> computeReferenceOutput(const Network& network, std::span<const float> input, Size size) {
  std::vector<double> values(input.begin(), input.end());
  for (const Layer& layer : network.layers)
    values = applyReferenceLayer(layer, values, size, &layer != &network.layers.back());
  return values;
}

TEST(NnPass, MatchesReferenceImplementation) {
  Random random(1);
  const Network network = makeMixedNetwork(random);
  for (const Size size : {Size{12, 12}, Size{23, 14}, Size{17, 30}}) {
    const std::vector<float> input = generateNoise(2 * size.width * size.height, random);
    Pass pass(network, size);
    const std::span<const float> output = pass.forward(input);
    EXPECT_THAT(std::vector<double>(output.begin(), output.end()),
                testing::Pointwise(testing::DoubleNear(1e-4), computeReferenceOutput(network, input, size)));
  }
}

TEST(NnFixedPointPass, MatchesReferenceImplementationOnEveryInstructionSet) {
  Random random(1);
  Network network = makeMixedNetwork(random);
  EXPECT_THROW(FixedPointNetwork{network}, Error);
  network.layers[3].shape.adds_after_relu = false;
  const FixedPointNetwork fixed_point_network(network);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Size size : {Size{12, 12}, Size{23, 14}, Size{17, 30}}) {
      const std::vector<float> input = generateNoise(2 * size.width * size.height, random);
      FixedPointPass pass(fixed_point_network, size);
      const std::span<const float> output = pass.forward(input);
      EXPECT_THAT(std::vector<double>(output.begin(), output.end()),
                  testing::Pointwise(testing::DoubleNear(0.01), computeReferenceOutput(network, input, size)))
          << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(NnFixedPointPass, SaturatesActivationsAndRejectsLargeWeights) {
  Network network(2, std::vector<LayerShape>{{.kernel = 1}});
  network.layers[0].weights[0] = 7;
  network.layers[0].weights[1] = -7;
  const FixedPointNetwork fixed_point_network(network);
  FixedPointPass pass(fixed_point_network, {1, 1});
  const std::span<const float> output = pass.forward(std::vector<float>{1000, 0});
  EXPECT_NEAR(output[0], 128, 0.01);
  EXPECT_NEAR(output[1], -128, 0.01);
  network.layers[0].weights[0] = 8;
  EXPECT_THROW(FixedPointNetwork{network}, Error);
}

TEST(NnPass, GradientsMatchFiniteDifferences) {
  Random random(2);
  Network network = makeMixedNetwork(random);
  const Size size{18, 13};
  const std::vector<float> input = generateNoise(2 * size.width * size.height, random);
  Pass pass(network, size);
  const std::vector<float> output_gradient = generateNoise(pass.forward(input).size(), random);
  Gradients gradients(network);
  pass.backward(output_gradient, gradients);
  const auto expect_gradient = [&](Floats& values, const Floats& expected) {
    for (int probe = 0; probe < 6; ++probe) {
      const std::size_t i = random.sampleIndex(values.size());
      const auto compute_loss = [&](float value) {
        values[i] = value;
        const std::vector<double> output = computeReferenceOutput(network, input, size);
        return std::inner_product(output.begin(), output.end(), output_gradient.begin(), 0.0);
      };
      const float original_value = values[i];
      const float perturbed_value = original_value + 1e-5F;
      const double perturbed_loss = compute_loss(perturbed_value);
      EXPECT_NEAR((perturbed_loss - compute_loss(original_value)) / (perturbed_value - original_value), expected[i],
                  1e-3);
    }
  };
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    expect_gradient(network.layers[i].weights, gradients.layers[i].weights);
    expect_gradient(network.layers[i].bias, gradients.layers[i].bias);
  }
}

TEST(NnTrainer, LearnsProductOfTwoInputs) {
  Random random(3);
  const std::vector<LayerShape> shapes{{.channels = 32, .kernel = 1}, {.channels = 32, .kernel = 1}, {.kernel = 1}};
  Network network(2, shapes);
  network.initialiseWeights(random);
  Pass pass(network, {1, 1});
  Trainer trainer({&network}, {.step_count = 600, .batch_size = 16, .learning_rate = 0.01});
  int pass_count = 0;
  const auto accumulate_gradients = [&](std::span<Gradients> gradients) {
    const std::vector<float> input = generateNoise(2, random);
    std::vector<float> gradient(kChannelBlock);
    gradient[0] = pass.forward(input)[0] - input[0] * input[1];
    pass.backward(gradient, gradients[0]);
    ++pass_count;
  };
  trainer.runStepsUntil(7, accumulate_gradients);
  EXPECT_EQ(pass_count, 7 * 16);
  trainer.runSteps(accumulate_gradients);
  EXPECT_EQ(pass_count, 600 * 16);
  EXPECT_NEAR(pass.forward(std::vector{1.F, 0.8F})[0], 0.8, 0.1);
  EXPECT_NEAR(pass.forward(std::vector{-1.F, 0.5F})[0], -0.5, 0.1);
}

TEST(NnNetwork, WeightsRoundTripAtBothPrecisions) {
  Random random(4);
  Network saved = makeMixedNetwork(random);
  Network loaded = makeMixedNetwork(random);
  loaded.loadWeights(saved.serialiseWeights());
  EXPECT_THAT(loaded.layers[2].weights, testing::Pointwise(testing::FloatNear(1e-4), saved.layers[2].weights));
  EXPECT_ERROR(loaded.loadWeights("short"), "5 bytes");
  saved.has_single_precision = loaded.has_single_precision = true;
  loaded.loadWeights(saved.serialiseWeights());
  EXPECT_EQ(loaded.layers[2].weights, saved.layers[2].weights);
  EXPECT_EQ(loaded.layers.back().bias, saved.layers.back().bias);
}

TEST(NnNetwork, RejectsInvalidShapes) {
  Random random(5);
  const Network network = makeMixedNetwork(random);
  EXPECT_ERROR(Network(1, std::vector<LayerShape>{{.channels = 20}}), "multiple of 16");
  EXPECT_ERROR(Network(1, std::vector<LayerShape>{{.residual = true}}), "changes its input's shape");
  EXPECT_ERROR(Pass(network, {6, 40}), "too small");
}

}  // namespace
}  // namespace gazewright::inline core::nn
