#pragma once

#include "analysis/models/common/conspicuity/selector.h"
#include "analysis/models/common/model.h"
#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis {

// Base class of the models that apply a Selector to a conspicuity map.
class MapModel : public Model {
 public:
  explicit MapModel(const ModelContext& context) : selector_(parseSelector(context.options)) {}

  [[nodiscard]] std::string getSelectorName() const override { return std::string(kSelectorNames[selector_]); }
  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const final {
    return selectPoints(computeConspicuity(image), selector_, requirePxPerDegree(image), count);
  }
  [[nodiscard]] QImage predictMap(const ViewedImage& image) const final { return computeConspicuity(image).toImage(); }

 protected:
  [[nodiscard]] Selector getSelector() const { return selector_; }

 private:
  [[nodiscard]] virtual SaliencyMap computeConspicuity(const ViewedImage& image) const = 0;

  Selector selector_;
};

}  // namespace gazewright::analysis
