#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "analysis/models/common/conspicuity/d_prime.h"

namespace gazewright::analysis {

// The sum of D' over scanpaths, and its gradient with respect to the weights. Skips scanpaths with an undefined D'.
struct DPrimeSum {
  double sum = 0;
  MapWeights gradient{};
  std::size_t count = 0;
  std::string_view reason;  // Why the last skipped D' was undefined.

  void merge(const DPrimeSum& other);
};

// D' of an image's scanpaths as a function of the map weights, for use as an optimisation objective. For each block and
// disc it retains only the cells that are the maximum under one of a fixed set of probe mixtures, which include each
// single map. The maps are smooth, so for any other mixture a retained cell is at or very near the maximum.
class PeakTable {
 public:
  PeakTable(const ConspicuityMaps& maps, const PeakRegions& regions);

  // Sums over the scanpath at `scanpath_index`, or over all scanpaths if it is nullopt.
  [[nodiscard]] DPrimeSum computeDPrimeSum(const MapWeights& weights,
                                           std::optional<std::size_t> scanpath_index = {}) const;

  [[nodiscard]] std::size_t getCellCount() const { return cells_.size(); }

 private:
  using CellValues = std::array<float, kMapCount>;
  struct ScanpathRegions {
    std::size_t first_disc_index = 0;
    std::size_t disc_count = 0;
    std::vector<std::size_t> unfixated_blocks;
  };

  std::vector<CellValues> cells_;
  std::vector<std::size_t> region_starts_{0};  // Offsets into `cells_`: blocks, discs, then the end.
  std::size_t block_count_ = 0;
  std::vector<ScanpathRegions> paths_;
};

}  // namespace gazewright::analysis
