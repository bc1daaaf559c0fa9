#pragma once

#include "analysis/evaluation/model_evaluator.h"

namespace gazewright::analysis {

struct RankingEntry {
  Predictor::Kind kind = Predictor::Kind::Model;
  std::string name;
  PredictorRole role = PredictorRole::Model;
  std::string selector;
  Estimate estimate;
  std::optional<std::size_t> fitted_image_count;  // nullopt unless `kind` is Model.
};

// All predictors on one metric.
struct Ranking {
  MetricId metric = MetricId::Sp;
  std::vector<RankingEntry> entries;  // Best first; those without a score are last.
  std::optional<double> chance;
  Estimate ceiling;

  // Returns 0 at chance and 1 at the ceiling, or nullopt unless the ceiling is significantly better than chance.
  [[nodiscard]] std::optional<double> computeCeilingFraction(const RankingEntry& entry) const;
};

struct Leaderboard {
  std::vector<Ranking> rankings;  // In the order of `kScoredMetrics`.
  std::size_t simulated_subject_count = 0;
};

[[nodiscard]] Leaderboard computeLeaderboard(const Analysis& analysis, const Progress& progress = {});

// Returns an evaluator of the models of `analysis`, or of the default models if it has none.
[[nodiscard]] ModelEvaluator makeRankingEvaluator(const Analysis& analysis);

// Returns whether the whole interval, or the mean if there is no interval, is better than `reference`.
[[nodiscard]] bool isSignificantlyBetter(const Estimate& estimate, std::optional<double> reference, MetricId metric);

}  // namespace gazewright::analysis
