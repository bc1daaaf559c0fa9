#pragma once

#include <QImage>
#include <optional>
#include <span>
#include <vector>

#include "analysis/metrics/density.h"

// Metrics of how well a map predicts fixations: NSS, AUC-Judd and CC, as defined by Bylinskii et al. 2019.
namespace gazewright::analysis {

// A map's statistics at one position.
struct MapSample {
  double nss = 0;                 // The z-score of the map's value; 0 on a constant map.
  double pixels_at_or_above = 0;  // The number of pixels with at least this value.
};

// Samples a 16-bit greyscale `map` at the pixel nearest each of `positions_px`, which must be inside the map.
[[nodiscard]] std::vector<MapSample> sampleMap(const QImage& map, std::span<const Point> positions_px);
// Samples a density over an image of `pixel_count` pixels.
[[nodiscard]] std::vector<MapSample> sampleMap(const Density& map, std::span<const Point> positions_px,
                                               double pixel_count);

// AUC-Judd is the area under the ROC curve with a threshold at each fixation's value. Returns each fixation's
// contribution, scaled so that their mean is the AUC, which allows splitting it by subject.
[[nodiscard]] std::vector<double> computeAucJuddContributions(std::span<const MapSample> samples, double pixel_count);

// CC: returns Pearson's correlation of two maps on the same grid, or nullopt if either is constant.
[[nodiscard]] std::optional<double> computeCorrelation(std::span<const float> a, std::span<const float> b);

}  // namespace gazewright::analysis
