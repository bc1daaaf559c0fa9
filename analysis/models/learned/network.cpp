#include "analysis/models/learned/network.h"

#include <opencv2/core.hpp>

namespace gazewright::analysis::learned {
namespace {

using Shapes = std::vector<nn::LayerShape>;

constexpr int kStemChannels = 32;
constexpr int kHeadChannels = 32;

nn::LayerShape makeResidualLayer(int channels, int dilation = 1) {
  return {.channels = channels, .dilation = dilation, .residual = true};
}

Shapes makeDetailShapes() {
  return {{.channels = kStemChannels, .kernel = 8, .stride = 4},
          makeResidualLayer(kStemChannels),
          {.channels = kDetailChannels, .stride = 2},
          makeResidualLayer(kDetailChannels)};
}

Shapes makeContextShapes() {
  Shapes shapes{{.channels = kContextChannels, .stride = 2}};
  for (const int dilation : {1, 2, 4, 1}) shapes.push_back(makeResidualLayer(kContextChannels, dilation));
  return shapes;
}

Shapes makeHeadShapes() {
  return {{.channels = kHeadChannels, .kernel = 1}, makeResidualLayer(kHeadChannels), {.channels = kOutputChannels}};
}

}  // namespace

GazeNetwork::GazeNetwork()
    : detail(3, makeDetailShapes()),
      context(kDetailChannels, makeContextShapes()),
      head(kDetailChannels + kContextChannels + nn::kChannelBlock, makeHeadShapes()) {
  detail.has_output_relu = context.needs_input_gradient = context.has_output_relu = head.needs_input_gradient = true;
}

std::string Ensemble::serialiseWeights() const {
  std::string bytes;
  for (const GazeNetwork& member : members) {
    bytes += member.detail.serialiseWeights() + member.context.serialiseWeights() + member.head.serialiseWeights();
  }
  return bytes;
}

void Ensemble::loadWeights(std::string_view bytes) {
  for (GazeNetwork& member : members) {
    for (nn::Network* subnetwork : member.getSubnetworks()) {
      const std::string_view subnetwork_bytes =
          subnetwork == &members.back().head ? bytes : bytes.substr(0, subnetwork->getSerialisedSize());
      subnetwork->loadWeights(subnetwork_bytes);
      bytes.remove_prefix(subnetwork_bytes.size());
    }
  }
}

cv::Matx34f getOpponentColourMatrix() {
  const cv::Matx34f levels(0.6F, 2.2F, 1.2F, -4 * 128, 0, -6, 6, 0, -5, 2.5F, 2.5F, 0);
  return levels * (1.0F / 255);
}

std::array<float, kPositionFeatureCount> computePositionFeatures(cv::Vec2d position) {
  const auto x = static_cast<float>(position[0]);
  const auto y = static_cast<float>(position[1]);
  const float squared = x * x + y * y;
  const auto edge = static_cast<float>(square(square(std::min(1.0F, std::max(x * x, y * y)))));
  return {x, y, x * x, y * y, std::sqrt(squared), std::exp(-20 * squared), std::exp(-4 * squared), edge};
}

GazePass::GazePass(const GazeNetwork& network, cv::Size input_size)
    : detail_(network.detail, {input_size.width, input_size.height}),
      context_(network.context, detail_.getOutputSize()),
      head_(network.head, detail_.getOutputSize()),
      dropout_factors_(kDetailChannels + kContextChannels, 1),
      head_input_(static_cast<std::size_t>(input_size.area() / (kCellSide * kCellSide)) *
                  (dropout_factors_.size() + nn::kChannelBlock)) {}

std::span<const float> GazePass::forward(const NetworkInput& input) {
  const std::span<const float> detail = detail_.forward({input.colours.ptr<float>(), input.colours.total() * 3});
  const std::span<const float> context = context_.forward(detail);
  const auto [columns, rows] = head_.getInputSize();
  float* cell = head_input_.data();
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x, cell += dropout_factors_.size() + nn::kChannelBlock) {
      std::copy_n(&detail[(y * columns + x) * kDetailChannels], kDetailChannels, cell);
      std::copy_n(&context[(y / 2 * columns / 2 + x / 2) * kContextChannels], kContextChannels, cell + kDetailChannels);
      std::transform(dropout_factors_.begin(), dropout_factors_.end(), cell, cell, std::multiplies());
      std::ranges::copy(computePositionFeatures(input.position_from_cell * cv::Vec3d(x, y, 1)),
                        cell + dropout_factors_.size());
    }
  }
  return head_.forward(head_input_);
}

}  // namespace gazewright::analysis::learned
