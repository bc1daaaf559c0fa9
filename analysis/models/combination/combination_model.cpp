#include "analysis/models/combination/combination_model.h"

#include <format>

#include "analysis/models/combination/weights.h"
#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "analysis/models/common/conspicuity/map_model.h"

namespace gazewright::analysis {
namespace {

class CombinationModel final : public MapModel {
 public:
  explicit CombinationModel(const ModelContext& context)
      : MapModel(context),
        weights_(loadCombinationWeights(context.getWeightsDirectory())),
        use_centre_prior_(context.hasOption(kCentrePriorOption)) {}

  [[nodiscard]] ModelId getId() const override { return BuiltinModel::Combination; }
  [[nodiscard]] std::string getSelectorName() const override {
    return formatSelectorLabel(getSelector(), use_centre_prior_);
  }
  [[nodiscard]] bool wasFittedTo(const Stimulus& stimulus) const override {
    return stimulus.isListedIn(weights_.image_hashes);
  }

 private:
  [[nodiscard]] SaliencyMap computeConspicuity(const ViewedImage& image) const override {
    return computeMixtureMap(*getConspicuityMaps(image), weights_.getMixture(*image.stimulus), use_centre_prior_);
  }

  CombinationWeights weights_;
  bool use_centre_prior_;
};

}  // namespace

SaliencyMap computeMixtureMap(const ConspicuityMaps& maps, const MapWeights& weights, bool use_centre_prior) {
  SaliencyMap map = maps.combineMaps(weights);
  if (!use_centre_prior) return map;
  const auto make_gaussian = [](int count) {
    constexpr double kRelativeSd = 0.3;
    std::vector<float> factors(count);
    for (int i = 0; i < count; ++i) factors[i] = std::exp(-square(((i + 0.5) / count - 0.5) / kRelativeSd) / 2);
    return factors;
  };
  const std::vector<float> x_factors = make_gaussian(map.cells.cols);
  const std::vector<float> y_factors = make_gaussian(map.cells.rows);
  for (int y = 0; y < map.cells.rows; ++y) {
    for (int x = 0; x < map.cells.cols; ++x) map.cells(y, x) *= x_factors[x] * y_factors[y];
  }
  return map;
}

std::string formatSelectorLabel(Selector selector, bool use_centre_prior) {
  return std::format("{}{}", kSelectorNames[selector], use_centre_prior ? " with centre prior" : "");
}

std::unique_ptr<const Model> makeCombinationModel(const ModelContext& context) {
  return std::make_unique<CombinationModel>(context);
}

}  // namespace gazewright::analysis
