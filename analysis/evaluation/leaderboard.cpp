#include "analysis/evaluation/leaderboard.h"

namespace gazewright::analysis {
namespace {

Estimate clampToMetricRange(const Estimate& estimate, MetricId metric) {
  if (metric == MetricId::Nss) return estimate;
  return getMpdLevel(metric) ? estimate.clampInterval(0) : estimate.clampInterval(metric == MetricId::Cc ? -1 : 0, 1);
}

// Returns the chance level and the human ceiling. The map metrics have a chance level by definition.
std::pair<std::optional<double>, Estimate> getChanceAndCeiling(const Ranking& ranking) {
  using enum PredictorRole;
  const auto find_estimate = [&](PredictorRole role) {
    const auto found = std::ranges::find(ranking.entries, role, &RankingEntry::role);
    return found == ranking.entries.end() ? Estimate() : found->estimate;
  };
  const MetricId metric = ranking.metric;
  if (metric == MetricId::Cc) return {0, {.mean = 1}};
  if (metric == MetricId::Nss || metric == MetricId::Auc)
    return {metric == MetricId::Auc ? 0.5 : 0, find_estimate(Ceiling)};
  return {find_estimate(getMpdLevel(metric) ? Chance : BottomAnchor).mean,
          find_estimate(metric == MetricId::Sp ? Ceiling : TopAnchor)};
}

Ranking rankPredictors(const ModelEvaluator& evaluator, MetricId metric, const Progress& progress) {
  Ranking ranking{metric};
  const auto level = getMpdLevel(metric);
  for (const auto& [index, predictor] : std::views::enumerate(evaluator.getPredictors())) {
    if (!predictor.supportsMetric(metric)) continue;
    const Progress step = makeStepProgress(progress, index, evaluator.getPredictors().size());
    const Observations values = evaluator.computeScores(predictor, metric, step);
    ranking.entries.push_back({predictor.kind, predictor.name, predictor.role, predictor.selector,
                               clampToMetricRange(evaluator.computeEstimate(values), metric),
                               evaluator.countFittedImages(predictor, values)});
    if (!level || predictor.model) continue;
    for (const auto& [surrogate_kind, name, role] :
         {std::tuple(SurrogateKind::UniformWalk, "uniform walk", PredictorRole::Chance),
          std::tuple(SurrogateKind::Shuffled, "shuffled visits", PredictorRole::Baseline)}) {
      const Observations chance =
          evaluator.computeChanceScores(predictor, *level, surrogate_kind, step.makeSubrange(1, 1));
      ranking.entries.push_back({Predictor::Kind::Surrogate, name, role, "", evaluator.computeEstimate(chance)});
    }
  }
  std::ranges::stable_sort(ranking.entries, std::greater(), [&](const RankingEntry& entry) {
    return level ? entry.estimate.mean.transform(std::negate()) : entry.estimate.mean;
  });
  std::tie(ranking.chance, ranking.ceiling) = getChanceAndCeiling(ranking);
  return ranking;
}

}  // namespace

std::optional<double> Ranking::computeCeilingFraction(const RankingEntry& entry) const {
  if (!entry.estimate.mean || !isSignificantlyBetter(ceiling, chance, metric)) return std::nullopt;
  return (*entry.estimate.mean - *chance) / (*ceiling.mean - *chance) + 0.0;  // Adding 0 turns -0 into 0.
}

Leaderboard computeLeaderboard(const Analysis& analysis, const Progress& progress) {
  const ModelEvaluator evaluator = makeRankingEvaluator(analysis);
  Leaderboard leaderboard{.simulated_subject_count = analysis.getSelection().countSimulatedSubjects()};
  for (const auto [index, metric] : std::views::enumerate(kScoredMetrics))
    leaderboard.rankings.push_back(
        rankPredictors(evaluator, metric, makeStepProgress(progress, index, kScoredMetrics.size())));
  return leaderboard;
}

ModelEvaluator makeRankingEvaluator(const Analysis& analysis) {
  return analysis.getModels().empty()
             ? ModelEvaluator(analysis, listDefaultModels(analysis.getStudy().layout.getModelsDirectory()))
             : ModelEvaluator(analysis);
}

bool isSignificantlyBetter(const Estimate& estimate, std::optional<double> reference, MetricId metric) {
  if (!estimate.mean || !reference) return false;
  return getMpdLevel(metric) ? estimate.ci_high.value_or(*estimate.mean) < *reference
                             : estimate.ci_low.value_or(*estimate.mean) > *reference;
}

}  // namespace gazewright::analysis
