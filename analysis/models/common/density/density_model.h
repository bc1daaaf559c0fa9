#pragma once

#include "analysis/models/common/density/oculomotor_bias.h"
#include "analysis/models/common/model.h"
#include "core/base/cache.h"

namespace gazewright::analysis {

// Base class of the models that predict a fixation density. Their points maximise the covered density, and their
// scanpaths are sampled from it.
class DensityModel : public Model {
 public:
  DensityModel(OculomotorBias bias, std::uint64_t seed) : bias_(std::move(bias)), random_(seed) {}

  [[nodiscard]] std::string getSelectorName() const final { return "best cover"; }
  [[nodiscard]] bool isStationary() const final { return true; }
  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const final;
  [[nodiscard]] QImage predictMap(const ViewedImage& image) const override;
  [[nodiscard]] std::vector<Scanpath> sampleScanpaths(const ViewedImage& image, std::size_t count,
                                                      std::size_t sample_count) const final;

 protected:
  // Returns `map` minus its minimum as a density. `map` may have any size and element type.
  [[nodiscard]] static FixationDensity makeDensityFromMap(const cv::Mat& map, const ViewedImage& image);

 private:
  [[nodiscard]] virtual FixationDensity predictDensity(const ViewedImage& image) const = 0;
  // Caches predictDensity(), so that the points, the map and the sampled scanpath share one prediction.
  [[nodiscard]] std::shared_ptr<const FixationDensity> getCachedDensity(const ViewedImage& image) const;

  OculomotorBias bias_;
  Random random_;
  mutable Cache density_cache_;
};

}  // namespace gazewright::analysis
