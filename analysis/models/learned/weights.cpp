#include "analysis/models/learned/weights.h"

#include <format>

#include "analysis/models/common/weights_file.h"

namespace gazewright::analysis::learned {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kNetworkFileName = "learned.f16";
constexpr std::string_view kWeightsFileName = "learned.json";
constexpr std::array<const char*, kFeatureBinCounts.size()> kSaccadeFeatureKeys{"first_length", "length", "direction",
                                                                                "turn", "return"};

double readNumberInRange(const Json& number, std::string_view name, double min_value, double max_value) {
  const double value = number;
  requireOption(value >= min_value && value <= max_value, name, value,
                std::format("must be from {} to {}", formatValue(min_value), formatValue(max_value)));
  return value;
}

void readNumberList(const Json& parent, const char* name, std::span<double> values, double min_value,
                    double max_value) {
  const Json& list = parent.at(name);
  if (!list.is_array() || list.size() != values.size()) throw Error("{} must have {} numbers", name, values.size());
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = readNumberInRange(list[index], name, min_value, max_value);
}

Weights parseWeights(std::string_view text) {
  const Json root = parseVersionedJson(text, kFormatVersion);
  Weights weights{.network_hash = root.at("network_hash"),
                  .image_hashes = root.at("image_hashes"),
                  .simulated_subject_count = root.at("simulated_subjects")};
  readNumberList(root, "readout", weights.readout, -1e3, 1e3);
  OculomotorBias& bias = weights.oculomotor_bias;
  bias.sharpness = readNumberInRange(root.at("sharpness"), "sharpness", 0, kMaxSharpness);
  bias.surround_weight = readNumberInRange(root.value("surround_weight", 0.0), "surround_weight", 0, 1);
  for (auto [key, factors] : std::views::zip(kSaccadeFeatureKeys, bias.factors))
    readNumberList(root.at("factors"), key, factors, kMinFactor, 1 / kMinFactor);
  readNumberList(root, "log_duration", bias.log_duration_coefficients, -20, 20);
  readNumberList(root, "log_duration_spread", bias.log_duration_quantiles, -20, 20);
  return weights;
}

}  // namespace

Path getNetworkPath(const Path& directory) { return directory / kNetworkFileName; }
Path getWeightsPath(const Path& directory) { return directory / kWeightsFileName; }

const Ensemble& getBuiltinEnsemble() {
  static const Ensemble ensemble = [] {
    Ensemble loaded;
    loaded.loadWeights(nn::readBuiltinWeights(kNetworkFileName));
    return loaded;
  }();
  return ensemble;
}

const Weights& getBuiltinWeights() {
  static const Weights weights = parseWeights(nn::readBuiltinWeights(kWeightsFileName));
  return weights;
}

std::optional<Weights> loadFittedWeights(const Path& directory) {
  return loadWeightsFile(directory, kWeightsFileName, [](std::string_view text) {
    Weights weights = parseWeights(text);
    if (weights.network_hash != getBuiltinWeights().network_hash) {
      throw Error("network_hash is {}, expected {} of this version's built-in network", weights.network_hash,
                  getBuiltinWeights().network_hash);
    }
    return weights;
  });
}

void writeWeights(const Path& directory, const Weights& weights) {
  const OculomotorBias& bias = weights.oculomotor_bias;
  Json root{{"format_version", kFormatVersion},
            {"network_hash", weights.network_hash},
            {"readout", weights.readout},
            {"sharpness", bias.sharpness},
            {"surround_weight", bias.surround_weight},
            {"log_duration", bias.log_duration_coefficients},
            {"log_duration_spread", bias.log_duration_quantiles},
            {"image_hashes", weights.image_hashes},
            {"simulated_subjects", weights.simulated_subject_count}};
  for (const auto [key, factors] : std::views::zip(kSaccadeFeatureKeys, bias.factors)) root["factors"][key] = factors;
  writeAtomically(getWeightsPath(directory), root.dump(1) + '\n');
}

}  // namespace gazewright::analysis::learned
