#include "analysis/statistics/permutation/cluster_permutation.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <utility>

namespace gazewright::analysis {
namespace {

// Returns, per feature, the explained fraction of the variance at which F is significant. It is infinite for a feature
// that fewer than about a quarter of the units have.
std::vector<float> computeClusterThresholds(const RowFeatures& rows, int effect_df) {
  // Where few units have data, as at the end of a time course, F has such heavy tails that single features would
  // dominate the null distribution.
  constexpr int kMinErrorDf = 3;
  const int max_total_df = rows.getTotalDfs().empty() ? 0 : std::ranges::max(rows.getTotalDfs());
  const int min_total_df = std::max(effect_df + kMinErrorDf, max_total_df / 4);
  std::map<int, float> threshold_by_df;
  std::vector<float> thresholds;
  thresholds.reserve(rows.getTotalDfs().size());
  for (const int total_df : rows.getTotalDfs()) {
    const auto [entry, is_new] = threshold_by_df.try_emplace(total_df, std::numeric_limits<float>::infinity());
    if (is_new && total_df >= min_total_df) {
      entry->second = static_cast<float>(
          boost::math::ibetac_inv(effect_df / 2.0, (total_df - effect_df) / 2.0, kSignificanceLevel));
    }
    thresholds.push_back(entry->second);
  }
  return thresholds;
}

class ClusterFinder {
 public:
  ClusterFinder(const RowFeatures& rows, std::span<const float> thresholds, int effect_df, std::size_t grid_width)
      : rows_(&rows),
        thresholds_(thresholds),
        effect_df_(effect_df),
        grid_width_(grid_width),
        signs_(thresholds.size()) {}

  // Calls visit(feature_indices, mass) for each cluster.
  void forEachCluster(std::span<const std::size_t> level_by_row, const auto& visit) {
    rows_->computeExplainedVariance(level_by_row, workspace_);
    markSignificantFeatures();
    for (std::size_t seed = 0; seed < signs_.size(); ++seed) {
      if (signs_[seed] == 0) continue;
      const double sign = signs_[seed];
      collectCluster(seed);
      double mass = 0;
      for (const std::size_t feature : members_) mass += computeStatistic(feature);
      visit(members_, sign * mass);
    }
  }

 private:
  void markSignificantFeatures() {
    const float* fractions = workspace_.explained_fractions.data();
    const float* first_level_sums = workspace_.level_sums.data();
    const int negative_sign = effect_df_ == 1 ? -1 : 1;
    for (std::size_t feature = 0; int& sign : signs_) {
      const int direction = first_level_sums[feature] < 0 ? negative_sign : 1;
      sign = fractions[feature] > thresholds_[feature] ? direction : 0;
      ++feature;
    }
  }

  // Fills `members_` by breadth-first search, and clears their signs.
  void collectCluster(std::size_t seed) {
    const int sign = std::exchange(signs_[seed], 0);
    members_.assign(1, seed);
    const auto add_if_connected = [&](std::size_t neighbour) {
      if (signs_[neighbour] != sign) return;
      signs_[neighbour] = 0;
      members_.push_back(neighbour);
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the loop appends to `members_`.
    for (std::size_t index = 0; index < members_.size(); ++index) {
      const std::size_t feature = members_[index];
      const std::size_t column = feature % grid_width_;
      if (column > 0) add_if_connected(feature - 1);
      if (column + 1 < grid_width_) add_if_connected(feature + 1);
      if (feature >= grid_width_) add_if_connected(feature - grid_width_);
      if (feature + grid_width_ < signs_.size()) add_if_connected(feature + grid_width_);
    }
  }

  // Returns F, or |t| for two levels.
  [[nodiscard]] double computeStatistic(std::size_t feature) const {
    constexpr double kMinErrorFraction = 1e-3;  // Bounds the statistic where the levels have no variance.
    const double fraction = workspace_.explained_fractions[feature];
    const int error_df = rows_->getTotalDfs()[feature] - effect_df_;
    const double f = fraction * error_df / (effect_df_ * std::max(1 - fraction, kMinErrorFraction));
    return effect_df_ == 1 ? std::sqrt(f) : f;
  }

  const RowFeatures* rows_;
  std::span<const float> thresholds_;
  int effect_df_;
  std::size_t grid_width_;
  RowFeatures::Workspace workspace_;
  std::vector<int> signs_;  // 0 for a feature that is below its threshold or already in a cluster.
  std::vector<std::size_t> members_;
};

}  // namespace

std::vector<Cluster> testClusters(const PermutationPlan& plan, const TrialFeatures& features, std::size_t grid_width,
                                  const PermutationOptions& options, const Progress& progress) {
  const RowFeatures rows(plan, features, progress.makeSubrange(0, 0.2));
  const int effect_df = static_cast<int>(plan.level_count) - 1;
  const std::vector<float> thresholds = computeClusterThresholds(rows, effect_df);
  ClusterFinder observed_finder(rows, thresholds, effect_df, grid_width);
  std::vector<Cluster> clusters;
  observed_finder.forEachCluster(plan.level_by_row, [&](const std::vector<std::size_t>& members, double mass) {
    std::ranges::sort(clusters.emplace_back(members, mass).feature_indices);
  });
  if (clusters.empty()) return clusters;

  const auto make_statistic = [&]() -> PermutationStatistic {
    return [finder = observed_finder](std::span<const std::size_t> level_by_row) mutable {
      double max_mass = 0;
      finder.forEachCluster(level_by_row,
                            [&](const auto&, double mass) { max_mass = std::max(max_mass, std::abs(mass)); });
      return max_mass;
    };
  };
  const NullDistribution null_distribution(plan, options, make_statistic, progress.makeSubrange(0.2, 1));
  for (Cluster& cluster : clusters) cluster.p_value = null_distribution.computePValue(std::abs(cluster.mass));
  std::ranges::stable_sort(clusters, std::greater(), [](const Cluster& cluster) { return std::abs(cluster.mass); });
  return clusters;
}

}  // namespace gazewright::analysis
