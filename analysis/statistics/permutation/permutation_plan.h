#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "analysis/statistics/factorial_design.h"
#include "core/base/progress.h"

namespace gazewright::analysis {

// What a permutation exchanges.
enum class PermutationUnit { Subjects, Images, ConditionsWithinSubjects };

using LevelPair = std::pair<std::size_t, std::size_t>;

// The units that carry one factor of a design, and the exchanges among them that the null hypothesis allows.
struct PermutationPlan {
  struct Trial {
    std::size_t index = 0;          // Into the design's trials.
    std::size_t stratum_index = 0;  // The level of the design's other factor, if it has one.
    std::size_t crossed_index = 0;  // The image, or the subject if images are exchanged.
  };

  PermutationUnit unit = PermutationUnit::Subjects;
  std::size_t factor_index = 0;
  std::size_t level_count = 0;
  std::size_t unit_count = 0;  // Of subjects or images.
  std::size_t stratum_count = 1;
  // The number of crossed units. It is 0 if they differ between the levels, so that their means cannot be removed.
  std::size_t crossed_count = 0;
  // If true, a row's value is the difference between its two strata, and otherwise their mean.
  bool is_interaction = false;
  // A row is one unit, or for ConditionsWithinSubjects one subject at one level.
  std::vector<std::vector<Trial>> trials_by_row;
  std::vector<std::size_t> level_by_row;
  std::vector<std::vector<std::size_t>> rows_by_block;  // Levels are exchanged only within a block.
};

// Plans the test of `effect` in a design of one or two factors. `level_pair` restricts a main effect to two levels.
// An interaction is the effect of one factor on the difference between the two levels of the other, which must vary
// within the first one's units. Throws Error if it does not, if the factor is confounded with both subjects and images,
// or if there are too few units for any outcome to be significant.
[[nodiscard]] PermutationPlan planPermutations(const FactorialDesign& design, FactorSet effect,
                                               std::optional<LevelPair> level_pair = {});

struct PermutationOptions {
  static constexpr int kMinPermutationCount = 99;
  static constexpr int kMaxPermutationCount = 1'000'000;

  int permutation_count = 4999;
  std::uint64_t seed = 1;

  void validate() const;
};

// Returns a test statistic for the levels `level_by_row`. Large values speak against the null hypothesis.
using PermutationStatistic = std::function<double(std::span<const std::size_t> level_by_row)>;

// The values of a statistic under random permutations.
class NullDistribution {
 public:
  // Each parallel task calls `make_statistic` once, so a statistic may own scratch memory. The permutations depend only
  // on `plan` and `options`.
  NullDistribution(const PermutationPlan& plan, const PermutationOptions& options,
                   const std::function<PermutationStatistic()>& make_statistic, const Progress& progress);

  // Returns the fraction of the permutations, the observed one included, with a statistic of at least `observed`.
  [[nodiscard]] double computePValue(double observed) const;

 private:
  std::vector<double> values_;
};

}  // namespace gazewright::analysis
