#include "analysis/statistics/markov_chain.h"

#include <cmath>
#include <numeric>

namespace gazewright::analysis {
namespace {

double computeEntropyTerm(double probability) { return probability > 0 ? -probability * std::log2(probability) : 0; }

// Power iteration on the lazy chain (self-loop probability 1/2), which has the same stationary distribution and
// converges for periodic chains too.
std::vector<double> computeStationaryDistribution(std::span<const TransitionCount> transitions,
                                                  const std::vector<double>& outgoing_counts) {
  constexpr int kMaxIterations = 100'000;
  constexpr double kTolerance = 1e-14;
  const double total = std::reduce(outgoing_counts.begin(), outgoing_counts.end());
  std::vector<double> probabilities = outgoing_counts;
  for (double& probability : probabilities) probability /= total;
  std::vector<double> next(probabilities.size());
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    double restart_probability = 0;
    for (std::size_t i = 0; i < probabilities.size(); ++i)
      restart_probability += outgoing_counts[i] > 0 ? 0 : probabilities[i];
    for (std::size_t i = 0; i < probabilities.size(); ++i)
      next[i] = (probabilities[i] + restart_probability * outgoing_counts[i] / total) / 2;
    for (const auto& [from, to, count] : transitions)
      next[to] += probabilities[from] * count / outgoing_counts[from] / 2;
    const double change = std::transform_reduce(probabilities.begin(), probabilities.end(), next.begin(), 0.0,
                                                std::plus(), [](double a, double b) { return std::abs(a - b); });
    probabilities.swap(next);
    if (change < kTolerance) break;
  }
  // The probability that remains on transient states is iteration error.
  for (double& probability : probabilities) probability = probability < 1e-11 ? 0 : probability;
  const double retained_mass = std::reduce(probabilities.begin(), probabilities.end());
  for (double& probability : probabilities) probability /= retained_mass;
  return probabilities;
}

}  // namespace

std::optional<ChainStatistics> computeChainStatistics(std::span<const TransitionCount> transitions,
                                                      std::size_t state_count) {
  if (transitions.empty()) return std::nullopt;
  std::vector<double> outgoing_counts(state_count);
  for (const TransitionCount& transition : transitions) outgoing_counts[transition.from] += transition.count;
  ChainStatistics statistics{computeStationaryDistribution(transitions, outgoing_counts)};
  for (const double probability : statistics.stationary_distribution)
    statistics.stationary_entropy_bits += computeEntropyTerm(probability);
  for (const auto& [from, to, count] : transitions) {
    statistics.transition_entropy_bits +=
        statistics.stationary_distribution[from] * computeEntropyTerm(count / outgoing_counts[from]);
  }
  return statistics;
}

}  // namespace gazewright::analysis
