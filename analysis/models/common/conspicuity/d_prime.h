#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/gaze/scanpath.h"

// Privitera et al., Eq. 1: the separation between a map's peaks in fixated regions and in unfixated regions.
namespace gazewright::analysis {

struct SaliencyMap;

// D', or the reason why it is undefined.
using ExpectedDPrime = std::expected<double, std::string_view>;

[[nodiscard]] inline std::optional<double> toOptional(const ExpectedDPrime& d_prime) {
  return d_prime ? std::optional(*d_prime) : std::nullopt;
}

// The regions whose peaks D' compares, for the scanpaths on one image.
struct PeakRegions {
  using CellIndices = std::vector<int>;  // Row-major indices into the map.
  struct PerScanpath {
    std::vector<CellIndices> discs;             // Radius 2 degrees, around each fixation on the image.
    std::vector<std::size_t> unfixated_blocks;  // Indices of the blocks that overlap no disc.
  };

  // Uses only the dimensions of `grid`. A scanpath's own px_per_degree, if set, overrides `px_per_degree` for its
  // discs.
  PeakRegions(const SaliencyMap& grid, double px_per_degree, std::span<const Scanpath> scanpaths);

  std::vector<CellIndices> blocks;  // 2 x 2 degrees, tiled from the top left, excluding border blocks.
  std::vector<PerScanpath> paths;
};

// Returns D' of the two peak sets, using sample variances. If `derivatives` is not null and D' is defined, writes the
// derivative with respect to each of `fixated_peaks`, followed by each of `unfixated_peaks`.
[[nodiscard]] ExpectedDPrime computeDPrime(std::span<const double> fixated_peaks,
                                           std::span<const double> unfixated_peaks,
                                           std::vector<double>* derivatives = nullptr);

// Returns D' for each element of `paths`, which must be a subrange of `regions.paths`.
[[nodiscard]] std::vector<ExpectedDPrime> computeDPrimes(const SaliencyMap& map, const PeakRegions& regions,
                                                         std::span<const PeakRegions::PerScanpath> paths);

}  // namespace gazewright::analysis
