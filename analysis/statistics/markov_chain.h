#pragma once

#include <optional>
#include <span>
#include <vector>

namespace gazewright::analysis {

// The number of transitions from one state to another.
struct TransitionCount {
  std::size_t from = 0;
  std::size_t to = 0;
  double count = 0;
};

// The entropies of Krejtz et al. 2015, in bits.
struct ChainStatistics {
  std::vector<double> stationary_distribution;  // Indexed by state.
  double stationary_entropy_bits = 0;
  double transition_entropy_bits = 0;
};

// `transitions` must list each pair of states at most once. A short scanpath rarely has a unique stationary
// distribution, so this uses the limiting distribution of a walk that starts from the distribution of source states,
// and restarts from it at a state without outgoing transitions. Returns nullopt if `transitions` is empty.
[[nodiscard]] std::optional<ChainStatistics> computeChainStatistics(std::span<const TransitionCount> transitions,
                                                                    std::size_t state_count);

}  // namespace gazewright::analysis
