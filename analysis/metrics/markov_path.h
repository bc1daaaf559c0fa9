#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/aoi/visits.h"
#include "core/base/random.h"

// The Markov-path distance (MPD) of Faisal et al., section 3.
namespace gazewright::analysis {

// The cube of one scanpath's transition probability matrix. A state without outgoing transitions has a zero row.
class MarkovPath {
 public:
  static constexpr std::size_t kStepCount = 3;

  MarkovPath() = default;
  MarkovPath(std::span<const Visit> visits, const States& states) { assign(visits, states); }
  // Like the constructor, but reuses the allocated memory.
  void assign(std::span<const Visit> visits, const States& states);

  // Returns the sum of squared differences, without a square root. Returns nullopt if either path has fewer than three
  // transitions: its cube could be zero, which would make unrelated paths identical.
  [[nodiscard]] std::optional<double> computeDistance(const MarkovPath& other) const;

 private:
  friend class SurrogatePaths;

  struct Entry {
    std::size_t index = 0;  // Row-major.
    double value = 0;
  };

  std::size_t state_count_ = 0;
  bool is_defined_ = false;
  // The nonzero entries, sorted by index. Sparse because an analysis stores one per scanpath, and a page of text has
  // hundreds of AOIs.
  std::vector<Entry> cube_;
};

// Accumulates surrogate paths as sums, so that the mean MPD of another path to all of them costs one MPD.
class SurrogatePaths {
 public:
  // Ignores a `surrogate` with too few transitions.
  void add(const MarkovPath& surrogate);
  [[nodiscard]] std::optional<double> computeMeanDistance(const MarkovPath& other) const;

 private:
  std::vector<double> sum_;
  double squared_sum_ = 0;
  int count_ = 0;
};

// The surrogates of a path that give its chance-level MPD. They have the path's length and no consecutive visits to one
// object.
struct ChanceLevels {
  SurrogatePaths uniform;   // Uniform random walks over the image's objects and background.
  SurrogatePaths shuffled;  // Permutations of the path's visits.
};

// Samples 100 surrogates of each kind.
[[nodiscard]] PerLevel<ChanceLevels> computeChanceLevels(std::span<const Visit> visits, const PerLevel<States>& states,
                                                         Random random);

// Both fill `walk` with visits that have the same chain breaks as `reference`.
void sampleUniformWalk(std::span<const Visit> reference, std::size_t object_count, Random& random,
                       std::vector<Visit>& walk);
void sampleShuffledWalk(std::span<const Visit> reference, Random& random, std::vector<Visit>& walk);

// Returns the similarity class of `mpd` from the paper's Table 5.
[[nodiscard]] std::string_view classifySimilarity(double mpd);

}  // namespace gazewright::analysis
