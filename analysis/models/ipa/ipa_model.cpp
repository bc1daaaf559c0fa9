#include "analysis/models/ipa/ipa_model.h"

#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "analysis/models/common/conspicuity/map_model.h"

namespace gazewright::analysis {
namespace {

class IpaModel final : public MapModel {
 public:
  IpaModel(std::size_t map_index, const ModelContext& context) : MapModel(context), map_index_(map_index) {}

  [[nodiscard]] ModelId getId() const override { return {BuiltinModel::Ipa, map_index_}; }

 private:
  [[nodiscard]] SaliencyMap computeConspicuity(const ViewedImage& image) const override {
    return (*getConspicuityMaps(image))[map_index_];
  }

  std::size_t map_index_;
};

}  // namespace

std::unique_ptr<const Model> makeIpaModel(std::size_t map_index, const ModelContext& context) {
  return std::make_unique<IpaModel>(map_index, context);
}

}  // namespace gazewright::analysis
