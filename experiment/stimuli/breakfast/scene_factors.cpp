#include "experiment/stimuli/breakfast/scene_factors.h"

#include <algorithm>
#include <cstddef>
#include <format>

#include "core/base/error.h"

namespace gazewright::experiment {

void BreakfastFactors::validate() const {
  for (const int set_size : set_sizes) {
    requireOption(set_size >= kMinSetSize && set_size <= kMaxSetSize, "the set size", set_size,
                  std::format("must be from {} to {}", kMinSetSize, kMaxSetSize));
  }
  for (const double eccentricity_deg : eccentricities_deg) {
    requireOption(eccentricity_deg >= 0 && eccentricity_deg <= 60, "the eccentricity", eccentricity_deg,
                  "must be from 0 to 60 (degrees)");
  }
}

int BreakfastFactors::countCombinations() const {
  return static_cast<int>(std::max(set_sizes.size(), 1UZ) * std::max(eccentricities_deg.size(), 1UZ));
}

int BreakfastFactors::roundUpPairCount(int pair_count) const {
  const int cycle_length = kPairsPerBlock * countCombinations();
  return (pair_count + cycle_length - 1) / cycle_length * cycle_length;
}

SceneFactors BreakfastFactors::getSceneFactors(int pair_index) const {
  std::size_t combination_index = pair_index / kPairsPerBlock;
  SceneFactors factors{.size_index = pair_index / kPairsPerBlock / countCombinations()};
  if (!set_sizes.empty()) {
    factors.set_size = set_sizes[combination_index % set_sizes.size()];
    combination_index /= set_sizes.size();
  }
  if (!eccentricities_deg.empty())
    factors.eccentricity_deg = eccentricities_deg[combination_index % eccentricities_deg.size()];
  return factors;
}

}  // namespace gazewright::experiment
