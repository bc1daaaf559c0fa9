#pragma once

#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "analysis/models/common/conspicuity/d_prime.h"
#include "analysis/models/common/conspicuity/selector.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {

// The scores of one map as a predictor of scanpaths.
struct MapScore {
  struct PerScanpath {
    std::optional<double> sp;
    ExpectedDPrime d_prime = std::unexpected(std::string_view());
  };

  Scanpath points;  // kSpPointCount predicted points.
  std::vector<PerScanpath> paths;

  [[nodiscard]] RunningStatistics summariseSp() const;
  // Averages over the scanpaths whose D' is defined.
  [[nodiscard]] ExpectedDPrime computeMeanDPrime() const;
};

// Scores an image's 16 maps, or any mixture of them, against the image's scanpaths.
class MapScorer {
 public:
  // `viewed_image` must outlive this object.
  explicit MapScorer(const ViewedImage& viewed_image);

  [[nodiscard]] const ViewedImage& getImage() const { return *image_; }
  [[nodiscard]] const ConspicuityMaps& getMaps() const { return *maps_; }
  [[nodiscard]] const PeakRegions& getRegions() const { return regions_; }

  // Scores `map` against the scanpath at `scanpath_index`, or all if it is nullopt. An all-zero map has no points, Sp
  // or D'.
  [[nodiscard]] MapScore scoreMap(const SaliencyMap& map, Selector selector,
                                  std::optional<std::size_t> scanpath_index = {}) const;

 private:
  const ViewedImage* image_;
  std::shared_ptr<const ConspicuityMaps> maps_;
  PeakRegions regions_;
};

}  // namespace gazewright::analysis
