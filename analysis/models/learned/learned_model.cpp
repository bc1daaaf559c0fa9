#include "analysis/models/learned/learned_model.h"

#include "analysis/models/common/density/density_model.h"
#include "analysis/models/learned/weights.h"

namespace gazewright::analysis {
namespace {

using namespace learned;

class LearnedModel final : public DensityModel {
 public:
  LearnedModel(Weights weights, std::uint64_t seed)
      : DensityModel(weights.oculomotor_bias, seed), weights_(std::move(weights)) {}

  [[nodiscard]] ModelId getId() const override { return BuiltinModel::Learned; }
  [[nodiscard]] bool wasFittedTo(const Stimulus& stimulus) const override {
    return stimulus.isListedIn(weights_.image_hashes) || stimulus.isListedIn(getBuiltinWeights().image_hashes);
  }

 private:
  [[nodiscard]] FixationDensity predictDensity(const ViewedImage& image) const override {
    return computeReadoutFeatures(getBuiltinEnsemble(), image, ReadoutFeatures::needsConspicuityMaps(weights_.readout))
        .computeDensity(weights_.readout);
  }

  Weights weights_;
};

}  // namespace

std::unique_ptr<const Model> makeLearnedModel(const ModelContext& context) {
  const auto fitted_weights = loadFittedWeights(context.getWeightsDirectory());
  return std::make_unique<LearnedModel>(fitted_weights.value_or(getBuiltinWeights()), context.seed);
}

}  // namespace gazewright::analysis
