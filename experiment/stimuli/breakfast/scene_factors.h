#pragma once

#include <optional>
#include <vector>

namespace gazewright::experiment {

// Each block of consecutive pairs has the four change types.
inline constexpr int kPairsPerBlock = 4;

// The controlled properties of one scene pair. The generator chooses each unset one.
struct SceneFactors {
  std::optional<int> set_size;             // The number of objects in scene A.
  std::optional<double> eccentricity_deg;  // From the screen's centre to the centre of the changed object.
  std::optional<int> size_index;           // Pairs of one seed with the same index change objects of the same size.
};

// The levels of the factors of a series of pairs. They are crossed with each other and with the four change types, and
// written to trials.csv as the variables `set_size` and `eccentricity_deg`. An empty list is not varied.
struct BreakfastFactors {
  static constexpr int kMinSetSize = 2;
  static constexpr int kMaxSetSize = 12;

  std::vector<int> set_sizes;
  std::vector<double> eccentricities_deg;

  void validate() const;
  [[nodiscard]] int countCombinations() const;
  // Returns the smallest count of at least `pair_count` that has each combination and change type equally often.
  [[nodiscard]] int roundUpPairCount(int pair_count) const;
  // The levels change from block to block. Every combination gets the same series of object sizes.
  [[nodiscard]] SceneFactors getSceneFactors(int pair_index) const;
};

}  // namespace gazewright::experiment
