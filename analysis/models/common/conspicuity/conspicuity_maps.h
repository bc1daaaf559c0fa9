#pragma once

#include <memory>

#include "analysis/models/common/conspicuity/map_names.h"
#include "analysis/models/common/saliency_map.h"
#include "analysis/selection/selection.h"

namespace gazewright::analysis {

// The 16 conspicuity maps of Privitera et al. for one image, at 4 cells per degree. Each map spans [0, 1], or is all
// zeros if its feature is absent from the image.
class ConspicuityMaps {
 public:
  ConspicuityMaps(const QImage& image, double px_per_degree);

  // Returns a view of this object's cells, which must not be modified.
  [[nodiscard]] SaliencyMap operator[](std::size_t map_index) const;
  [[nodiscard]] SaliencyMap combineMaps(const MapWeights& weights) const;
  // A row per map, and a column per cell.
  [[nodiscard]] const cv::Mat1f& getStack() const { return stack_; }

 private:
  cv::Mat1f stack_;
  int grid_rows_ = 0;
  Size image_px_;
};

// Reads `image` and computes its maps. Each thread caches its last result, so consecutive models on one image share it.
[[nodiscard]] std::shared_ptr<const ConspicuityMaps> getConspicuityMaps(const ViewedImage& image);

}  // namespace gazewright::analysis
