#pragma once

#include "analysis/evaluation/analysis.h"
#include "analysis/models/common/conspicuity/map_scorer.h"

namespace gazewright::analysis {

// The scores of one image, at map_index * scanpath_count + scanpath_index.
using ImageMapScores = std::vector<MapScore::PerScanpath>;

// Returns the scores of every conspicuity map, indexed by image.
[[nodiscard]] std::vector<std::shared_ptr<const ImageMapScores>> scoreConspicuityMaps(const Analysis& analysis,
                                                                                      Selector selector,
                                                                                      const Progress& progress);

// Privitera et al., Fig. 2: a point for each image, scanpath and map that has both D' (x) and Sp (y).
struct DPrimeScatter {
  struct MapSummary {
    MapName name;
    RunningStatistics sp;
    RunningStatistics d_prime;
    std::optional<double> correlation;
  };

  std::vector<Point> points;
  std::optional<double> correlation;  // Pearson's r; empty if either variance is 0.
  std::vector<Point> trend;           // The mean point of each D' bin with enough points.
  std::vector<MapSummary> by_map;     // Each map, then all maps pooled.
  Selector selector{};
  std::size_t simulated_subject_count = 0;
};

[[nodiscard]] DPrimeScatter computeDPrimeScatter(const Analysis& analysis, Selector selector, const Progress& progress);

}  // namespace gazewright::analysis
