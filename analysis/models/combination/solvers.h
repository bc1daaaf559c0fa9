#pragma once

#include <functional>
#include <span>

#include "analysis/models/combination/peak_table.h"
#include "core/base/random.h"

// Solvers for the map weights. All results are non-negative and sum to 1.
namespace gazewright::analysis {

// The weights, or the reason why they are undefined.
using ExpectedWeights = std::expected<MapWeights, std::string_view>;

// Maximises the mean D' by SLSQP, starting from equal weights and from the best single map. The result is at least as
// good as both starting points.
[[nodiscard]] ExpectedWeights maximiseDPrime(const std::function<DPrimeSum(const MapWeights&)>& objective);

// Privitera et al. 4.1, A*: returns the mixture with the highest D' for one scanpath. Its D' is at least that of every
// single map, also on the unpruned maps.
[[nodiscard]] ExpectedWeights fitScanpath(const ConspicuityMaps& maps, const PeakRegions& regions,
                                          const PeakTable& peaks, std::size_t scanpath_index);

// Privitera et al. 4.2, A**: returns the centre of the densest k-means cluster of the A* `mixtures`.
[[nodiscard]] ExpectedWeights findDensestCluster(std::span<const MapWeights> mixtures, Random random);

// The least-squares problem of fitting a mixture to the fixation density, both mean-centred per image. merge() pools
// the problems of several images.
struct NormalEquations {
  std::array<MapWeights, kMapCount> gram_matrix{};  // Inner products between maps.
  MapWeights rhs{};                                 // Inner product of each map with the density.

  NormalEquations() = default;
  NormalEquations(const ConspicuityMaps& maps, std::span<const Scanpath> scanpaths);

  void merge(const NormalEquations& other);
  [[nodiscard]] ExpectedWeights solveNonNegative() const;
};

}  // namespace gazewright::analysis
