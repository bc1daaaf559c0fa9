#include "analysis/statistics/transition_test.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

constexpr std::size_t kOrderCount = kPermutationCount + 1;  // Index 0 is the observed order.
constexpr std::size_t kMaxPairCount = 200'000;

using PairIndex = std::map<std::pair<std::string_view, std::string_view>, std::uint32_t>;

// A Markov chain over the orders of one scanpath's visits. Objects are reindexed among the visited ones.
class PermutationChain {
 public:
  PermutationChain(const VisitSequence& sequence, PairIndex& pairs) {
    std::vector<std::size_t> objects;
    for (const Visit& visit : sequence.visits) {
      const auto found = std::ranges::find(objects, visit.object_index);
      order_.push_back(static_cast<std::uint32_t>(found - objects.begin()));
      is_linked_.push_back(visit.is_linked ? 1 : 0);
      if (found == objects.end()) objects.push_back(visit.object_index);
    }
    is_linked_.push_back(0);
    object_count_ = objects.size();
    const auto get_state_name = [&](std::size_t object) -> std::string_view {
      return sequence.states->names[sequence.states->state_by_object[object]];
    };
    for (const std::size_t from : objects) {
      for (const std::size_t to : objects) {
        pair_by_transition_.push_back(
            from == to ? 0 : pairs.try_emplace({get_state_name(from), get_state_name(to)}, pairs.size()).first->second);
      }
    }
  }

  // Proposes swaps of two visits and segment reversals, and rejects those that make an object follow itself. Each move
  // is its own inverse, so the stationary distribution is uniform over valid orders.
  void shuffleVisits(Random& random) {
    for (std::size_t move = 0; move < order_.size(); ++move) {
      const std::size_t index_a = random.sampleIndex(order_.size());
      const std::size_t index_b = random.sampleIndex(order_.size());
      const auto [first, last] = std::minmax(index_a, index_b);
      if (random.sampleIndex(kSwapsPerReversal + 1) > 0) {
        std::swap(order_[first], order_[last]);
        if (hasRepeat(first, first) || hasRepeat(last, last)) std::swap(order_[first], order_[last]);
      } else {
        const auto segment = std::span(order_).subspan(first, last - first + 1);
        std::ranges::reverse(segment);
        if (hasRepeat(first, last)) std::ranges::reverse(segment);
      }
    }
  }

  void countTransitions(std::span<std::uint32_t> counts) const {
    for (std::size_t i = 1; i < order_.size(); ++i) {
      if (is_linked_[i] != 0) ++counts[pair_by_transition_[order_[i - 1] * object_count_ + order_[i]]];
    }
  }

 private:
  static constexpr std::size_t kSwapsPerReversal = 7;

  // Returns whether a visit in [`first`, `last`] has the same object as a linked neighbour.
  [[nodiscard]] bool hasRepeat(std::size_t first, std::size_t last) const {
    for (std::size_t i = first; i <= last + 1; ++i) {
      if (is_linked_[i] != 0 && order_[i] == order_[i - 1]) return true;
    }
    return false;
  }

  std::vector<std::uint32_t> order_;
  std::vector<std::uint8_t> is_linked_;
  std::size_t object_count_ = 0;
  std::vector<std::uint32_t> pair_by_transition_;
};

// The chain runs in both directions from the observed order, which has a random index in it. This makes the test exact
// for any mixing time (Besag and Clifford's serial test, 1989).
std::vector<std::vector<std::uint32_t>> countPermutedTransitions(const std::vector<PermutationChain>& observed,
                                                                 std::size_t pair_count, Random random,
                                                                 const Progress& progress) {
  const std::size_t restart_index = 1 + random.sampleIndex(kOrderCount);
  std::vector counts(kOrderCount, std::vector<std::uint32_t>(pair_count));
  std::vector<PermutationChain> chains = observed;
  for (std::size_t index = 0; index < kOrderCount; ++index) {
    if (index == restart_index) chains = observed;
    for (PermutationChain& chain : chains) {
      if (index > 0) chain.shuffleVisits(random);
      chain.countTransitions(counts[index]);
    }
    progress.reportFraction(static_cast<double>(index) / kOrderCount);
  }
  return counts;
}

}  // namespace

std::vector<TransitionTest> testTransitions(std::span<const VisitSequence> sequences, Random random,
                                            const Progress& progress) {
  PairIndex pairs;
  std::vector<PermutationChain> chains;
  for (const VisitSequence& sequence : sequences) {
    if (!sequence.states->names.empty() && sequence.visits.size() > 1) chains.emplace_back(sequence, pairs);
  }
  if (pairs.size() > kMaxPairCount) {
    throw Error("state pair count is {}, expected at most {}; select fewer images", pairs.size(), kMaxPairCount);
  }
  const auto counts = countPermutedTransitions(chains, pairs.size(), random, progress);

  std::vector<RunningStatistics> count_summaries(pairs.size());
  for (const auto& order : counts) {
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) count_summaries[pair].add(order[pair]);
  }
  // Adding 1 to the variance keeps a single transition between two rare states from dominating the maximum.
  const auto compute_statistic = [&](std::size_t order, std::size_t pair) {
    return (counts[order][pair] - *count_summaries[pair].getMean()) /
           std::sqrt(square(*count_summaries[pair].getSd()) + 1);
  };
  std::vector<double> max_statistics(kOrderCount, std::numeric_limits<double>::lowest());
  for (std::size_t order = 0; order < kOrderCount; ++order) {
    for (std::size_t pair = 0; pair < pairs.size(); ++pair)
      max_statistics[order] = std::max(max_statistics[order], compute_statistic(order, pair));
  }

  std::vector<TransitionTest> tests;
  for (const auto& [names, pair_index] : pairs) {
    const std::size_t pair = pair_index;
    const std::size_t count = counts[0][pair];
    if (count == 0) continue;
    const auto count_exceedances =
        std::ranges::count_if(counts, [&](const auto& order) { return order[pair] >= count; });
    const auto max_exceedances = std::ranges::count_if(
        max_statistics,
        [observed = compute_statistic(0, pair)](double max_statistic) { return max_statistic >= observed; });
    tests.push_back({std::string(names.first), std::string(names.second), count, *count_summaries[pair].getMean(),
                     static_cast<double>(count_exceedances) / kOrderCount,
                     static_cast<double>(max_exceedances) / kOrderCount});
  }
  return tests;
}

}  // namespace gazewright::analysis
