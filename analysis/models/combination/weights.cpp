#include "analysis/models/combination/weights.h"

#include <numeric>
#include "analysis/models/common/weights_file.h"
#include "core/nn/network.h"

namespace gazewright::analysis {
namespace {

// Also increment this when the maps change, because weights are valid only for the maps used in fitting.
constexpr int kFormatVersion = 1;
constexpr std::string_view kFileName = "combination.json";

MapWeights readMixture(const Json& list, std::string_view mixture_name) {
  if (!list.is_array() || list.size() != kMapCount) throw Error("{} must have {} weights", mixture_name, kMapCount);
  const MapWeights weights = list;
  constexpr double kTolerance = 1e-3;
  if (std::ranges::min(weights) < 0 || !(std::abs(std::reduce(weights.begin(), weights.end()) - 1) < kTolerance)) {
    throw Error("the weights of {} must sum to 1, and none may be negative", mixture_name);
  }
  return weights;
}

CombinationWeights parseWeights(std::string_view text) {
  const Json root = parseVersionedJson(text, kFormatVersion);
  CombinationWeights weights{.fit_method = root.at("fit"),
                             .all_images = readMixture(root.at("all_images"), "all_images"),
                             .image_hashes = root.at("image_hashes"),
                             .simulated_subject_count = root.at("simulated_subjects")};
  for (const auto& [name, list] : root.at("by_class").get<std::map<std::string, Json>>()) {
    weights.by_class[name] = readMixture(list, "the class " + name);
  }
  return weights;
}

}  // namespace

const MapWeights& CombinationWeights::getMixture(const Stimulus& stimulus) const {
  const auto entry = by_class.find(stimulus.image_class);
  return entry == by_class.end() ? all_images : entry->second;
}

Path getCombinationWeightsPath(const Path& directory) { return directory / kFileName; }

void writeCombinationWeightsFile(const Path& directory, const CombinationWeights& weights) {
  const Json root{{"format_version", kFormatVersion},     {"fit", weights.fit_method},
                  {"all_images", weights.all_images},     {"by_class", weights.by_class},
                  {"image_hashes", weights.image_hashes}, {"simulated_subjects", weights.simulated_subject_count}};
  writeAtomically(getCombinationWeightsPath(directory), root.dump(1) + '\n');
}

CombinationWeights loadCombinationWeights(const Path& directory) {
  if (const auto fitted = loadWeightsFile(directory, kFileName, parseWeights)) return *fitted;
  CombinationWeights weights = parseWeights(nn::readBuiltinWeights(kFileName));
  weights.is_builtin = true;
  return weights;
}

}  // namespace gazewright::analysis
