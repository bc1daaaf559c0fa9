#include "core/nn/network.h"

#include <QFloat16>
#include <QResource>
#include <bit>
#include <ranges>

#include "core/base/error.h"

namespace gazewright::inline core::nn {

static_assert(std::endian::native == std::endian::little);

void Layer::disableChannels(int first_channel) {
  std::fill(bias.begin() + first_channel, bias.end(), -1);
  for (const auto row : weights | std::views::chunk(shape.channels))
    std::ranges::fill(row | std::views::drop(first_channel), 0);
}

Network::Network(int input_channels, std::span<const LayerShape> shapes) {
  requireOption(input_channels > 0, "input_channels", input_channels, "must be positive");
  requireOption(!shapes.empty(), "the layer count", shapes.size(), "must be positive");
  for (const LayerShape& shape : shapes) {
    requireOption(shape.channels > 0 && shape.channels % kChannelBlock == 0, "channels", shape.channels,
                  "must be a multiple of 16");
    const int min_parameter = std::min({shape.kernel, shape.stride, shape.dilation});
    requireOption(min_parameter > 0, "min(kernel, stride, dilation)", min_parameter, "must be positive");
    const bool preserves_shape =
        shape.channels == input_channels && shape.stride == 1 && shape.padded && shape.kernel % 2 == 1;
    requireOption(!shape.residual || preserves_shape, "residual", shape.residual,
                  "the layer changes its input's shape");
    requireOption(shape.residual || !shape.adds_after_relu, "adds_after_relu", true, "the layer is not residual");
    Layer& layer = layers.emplace_back(Layer{shape, input_channels});
    layer.weights.resize(static_cast<std::size_t>(layer.getFanIn()) * shape.channels);
    layer.bias.resize(shape.channels);
    input_channels = shape.channels;
  }
}

// He initialisation preserves the variance across layers. Residual branches and the output layer use a smaller gain.
void Network::initialiseWeights(Random& random) {
  for (Layer& layer : layers) {
    const double gain = &layer == &layers.back() && !has_output_relu ? 0.1 : layer.shape.residual ? 0.4 : 1;
    for (float& weight : layer.weights) weight = random.sampleNormal(0, gain * std::sqrt(2.0 / layer.getFanIn()));
  }
}

std::string Network::serialiseWeights() const {
  Floats values;
  for (const Layer& layer : layers) {
    values.append_range(layer.weights);
    values.append_range(layer.bias);
  }
  if (has_single_precision) return {reinterpret_cast<const char*>(values.data()), getSerialisedSize()};
  std::vector<qfloat16> half_floats(values.size());
  qFloatToFloat16(half_floats.data(), values.data(), std::ssize(values));
  return {reinterpret_cast<const char*>(half_floats.data()), getSerialisedSize()};
}

std::size_t Network::getSerialisedSize() const {
  std::size_t count = 0;
  for (const Layer& layer : layers) count += layer.weights.size() + layer.bias.size();
  return count * (has_single_precision ? sizeof(float) : sizeof(qfloat16));
}

void Network::loadWeights(std::string_view bytes) {
  if (bytes.size() != getSerialisedSize()) {
    throw Error("weight data size is {} bytes, expected {}", bytes.size(), getSerialisedSize());
  }
  for (Layer& layer : layers) {
    for (Floats* values : {&layer.weights, &layer.bias}) {
      if (has_single_precision) {
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values->data()), values->size() * sizeof(float)));
        continue;
      }
      std::vector<qfloat16> half_floats(values->size());
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(half_floats.data()), values->size() * sizeof(qfloat16)));
      qFloatFromFloat16(values->data(), half_floats.data(), std::ssize(*values));
    }
  }
}

std::string readBuiltinWeights(std::string_view file_name) {
  return QResource(QString::fromStdString(std::format(":/weights/{}", file_name))).uncompressedData().toStdString();
}

Network loadBuiltinWeights(Network network, std::string_view file_name) {
  network.loadWeights(readBuiltinWeights(file_name));
  return network;
}

}  // namespace gazewright::inline core::nn
