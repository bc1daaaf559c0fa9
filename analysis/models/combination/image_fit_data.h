#pragma once

#include <vector>

#include "analysis/models/combination/combination_model.h"
#include "analysis/models/combination/solvers.h"
#include "analysis/models/common/conspicuity/map_scorer.h"

namespace gazewright::analysis {

// The data that fitting needs for one viewed image. Much smaller than the maps, which are not retained.
struct ImageFitData {
  // A*, the mixture fitted to one scanpath, and the single map with the highest Sp for that scanpath.
  struct ScanpathFit {
    ExpectedWeights weights;
    MapScore::PerScanpath score;
    std::optional<std::size_t> best_map_index;
    MapScore::PerScanpath best_map_score;
  };

  const ViewedImage* image = nullptr;
  PeakTable peaks;
  NormalEquations equations;
  std::vector<ScanpathFit> scanpath_fits;  // For each scanpath.
  // Sp, summarised over the scanpaths.
  std::array<RunningStatistics, kMapCount> sp_by_map;
  RunningStatistics mean_map_sp;
};

[[nodiscard]] ImageFitData computeImageFitData(const ViewedImage& image, Selector selector);

[[nodiscard]] ExpectedWeights fitClassWeights(ClassFitMethod method, std::span<const ImageFitData* const> images,
                                              Random random, const Progress& progress = {});

// Returns the index of the map with the highest total Sp on `images`, or nullopt if all maps are constant.
[[nodiscard]] std::optional<std::size_t> findBestMap(std::span<const ImageFitData* const> images);

}  // namespace gazewright::analysis
