// Tables that score models, baselines and human references against the subjects.

#include "analysis/evaluation/shared_columns.h"
#include "analysis/metrics/sp.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/tables.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

// Subtracts from each MPD its subject's chance level, or the mean level of its two subjects.
Observations subtractChanceLevels(Observations mpds, const Observations& chance) {
  for (std::size_t image_index = 0; image_index < mpds.size(); ++image_index) {
    std::map<std::optional<std::size_t>, std::optional<double>> levels;
    for (const Observation& observation : chance[image_index]) {
      if (observation.value) levels[observation.subject_index] = observation.value;
    }
    for (Observation& mpd : mpds[image_index]) {
      const auto subject_level = levels[mpd.subject_index];
      const auto other_level = mpd.other_subject_index ? levels[mpd.other_subject_index] : subject_level;
      mpd.value = subject_level && other_level ? subtractOptional(mpd.value, (*subject_level + *other_level) / 2)
                                               : std::nullopt;
    }
  }
  return mpds;
}

// Returns the mean number of points of `predictor` on the images that have a value. A scanpath table may have fewer
// than kSpPointCount, and so may a model in a time window.
Cell countSpPoints(const Analysis& analysis, const Predictor& predictor, const Observations& values) {
  if (!predictor.model) return kSpPointCount;
  RunningStatistics point_counts;
  for (const auto& [image_index, observations] : std::views::enumerate(values)) {
    if (std::ranges::any_of(observations, [](const Observation& observation) { return observation.value.has_value(); }))
      point_counts.add(analysis.getModelRunner().predictSpPoints(*predictor.model, image_index).fixations.size());
  }
  const auto mean_count = point_counts.getMean();
  if (!mean_count) return analysis.getOptions().selection.hasTimeWindow() ? Cell() : kSpPointCount;
  return *mean_count == std::round(*mean_count) ? Cell(std::lround(*mean_count)) : Cell(*mean_count);
}

void writeSpTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const ModelEvaluator evaluator(analysis);
  for (const auto& [index, predictor] : std::views::enumerate(evaluator.getPredictors())) {
    const Observations values = evaluator.computeScores(
        predictor, MetricId::Sp, makeStepProgress(progress, index, evaluator.getPredictors().size()));
    const Estimate sp = evaluator.computeEstimate(values).clampInterval(0, 1);
    sink.addRow({predictor.name, kPredictorRoles[predictor.role], predictor.selector,
                 countSpPoints(analysis, predictor, values), sp.mean, sp.ci_low, sp.ci_high, sp.sd, sp.count,
                 sp.missing_count, sp.image_count, evaluator.countFittedImages(predictor, values),
                 analysis.getSelection().countSimulatedSubjects()});
  }
}

void writeMpdTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const ModelEvaluator evaluator(analysis, {});
  const std::vector<Level>& levels = analysis.getOptions().levels;
  for (std::size_t step_index = 0; const Predictor& predictor : evaluator.getPredictors()) {
    if (!predictor.supportsMetric(MetricId::MpdObject)) continue;
    const Progress step = makeStepProgress(progress, step_index++, analysis.getModels().size() + 1);
    for (const Level level : levels) {
      const MetricId metric = getMpdMetric(level);
      // The first call samples the surrogates for all levels, which takes nearly all of the time.
      const Progress cancellation_only = step.makeSubrange(1, 1);
      const Observations uniform_scores = evaluator.computeChanceScores(
          predictor, level, SurrogateKind::UniformWalk, level == levels.front() ? step : cancellation_only);
      const auto uniform = evaluator.computeEstimate(uniform_scores).mean;
      const Observations shuffled_scores =
          evaluator.computeChanceScores(predictor, level, SurrogateKind::Shuffled, cancellation_only);
      const auto shuffled = evaluator.computeEstimate(shuffled_scores).mean;
      const Observations values = evaluator.computeScores(predictor, metric, cancellation_only);
      const Estimate mpd = evaluator.computeEstimate(values).clampInterval(0);
      const auto minus_uniform = subtractOptional(mpd.mean, uniform);
      const bool is_above_chance =
          minus_uniform.value_or(0) < 0 &&
          isSignificantlyBetter(evaluator.computeEstimate(subtractChanceLevels(values, uniform_scores)), 0, metric);
      sink.addRow({predictor.name, predictor.model ? predictor.selector : "", kLevelNames[level], mpd.mean, mpd.ci_low,
                   mpd.ci_high, mpd.sd, mpd.count, mpd.missing_count, uniform, minus_uniform, shuffled,
                   subtractOptional(mpd.mean, shuffled), is_above_chance ? classifySimilarity(*mpd.mean) : "",
                   mpd.image_count, evaluator.countFittedImages(predictor, values),
                   analysis.getSelection().countSimulatedSubjects()});
    }
  }
}

void writeModelDifferences(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const ModelEvaluator evaluator = makeRankingEvaluator(analysis);
  std::vector<Predictor> models = evaluator.getPredictors();
  std::erase_if(models, [](const Predictor& predictor) { return !predictor.model; });
  const std::size_t step_count = kScoredMetrics.size() * (models.size() + 1);
  for (std::size_t step_index = 0; const MetricId metric : kScoredMetrics) {
    std::vector<Observations> values;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t a = 0; a < models.size(); ++a) {
      values.push_back(
          evaluator.computeScores(models[a], metric, makeStepProgress(progress, step_index++, step_count)));
      for (std::size_t b = a + 1; b < models.size(); ++b) pairs.emplace_back(a, b);
    }
    const auto write_pair = [&](std::size_t index, TableSink& rows) {
      const auto [a, b] = pairs[index];
      const Observations paired = computeDifferences(values[a], values[b]);
      const Estimate estimate = evaluator.computeEstimate(paired);
      const bool is_significant = estimate.ci_low && (*estimate.ci_low > 0 || *estimate.ci_high < 0);
      const Cell better =
          is_significant ? models[(*estimate.ci_low > 0) != getMpdLevel(metric).has_value() ? a : b].name : Cell();
      rows.addRow({kMetricNames[metric], models[a].name, models[b].name, estimate.mean, estimate.ci_low,
                   estimate.ci_high, estimate.p_value, better, estimate.image_count,
                   evaluator.countFittedImages(models[a], paired), evaluator.countFittedImages(models[b], paired),
                   estimate.count, estimate.missing_count, analysis.getSelection().countSimulatedSubjects()});
    };
    writeInOrder(pairs.size(), sink, makeStepProgress(progress, step_index++, step_count), write_pair);
  }
}

void writeScoreTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const ModelEvaluator evaluator = makeRankingEvaluator(analysis);
  const VariableColumns variables(analysis.getStudy(), kScoreTable);
  const std::size_t simulated_count = analysis.getSelection().countSimulatedSubjects();
  const std::size_t step_count = kScoredMetrics.size() * evaluator.getPredictors().size();
  for (std::size_t step_index = 0; const Predictor& predictor : evaluator.getPredictors()) {
    for (const MetricId metric : kScoredMetrics) {
      const Progress step = makeStepProgress(progress, step_index++, step_count);
      const Observations values = predictor.model ? evaluator.computeScores(predictor, metric, step) : Observations();
      for (std::size_t index = 0; index < values.size(); ++index) {
        const ViewedImage& image = analysis.getSelection().images[index];
        const std::string image_name = image.stimulus->getName();
        const bool is_fitted = predictor.model->wasFittedTo(*image.stimulus);
        // A model has an observation per scanpath or, for CC, one without a subject.
        for (const auto& [path_index, observation] : std::views::enumerate(values[index])) {
          const bool has_subject = observation.subject_index.has_value();
          const Viewer viewer = has_subject ? image.scanpaths[path_index].viewer : Viewer();
          ScanpathRowSink(sink, variables, viewer, has_subject ? &image.sources[path_index] : nullptr)
              .addRow({predictor.name, kMetricNames[metric], image_name, has_subject ? viewer.name : Cell(),
                       observation.value, observation.weight, is_fitted, simulated_count});
        }
      }
    }
  }
}

}  // namespace

void writeRows(const Leaderboard& leaderboard, TableSink& sink) {
  for (const Ranking& ranking : leaderboard.rankings) {
    for (int rank = 0; const RankingEntry& entry : ranking.entries) {
      const Estimate& estimate = entry.estimate;
      const bool is_model = entry.kind == Predictor::Kind::Model;
      sink.addRow({kMetricNames[ranking.metric], is_model && estimate.mean ? ++rank : Cell(), entry.name,
                   kPredictorRoles[entry.role], estimate.mean, estimate.ci_low, estimate.ci_high, ranking.chance,
                   ranking.ceiling.mean, ranking.computeCeilingFraction(entry), estimate.image_count,
                   entry.fitted_image_count, estimate.count, estimate.missing_count,
                   is_model || ranking.metric == MetricId::Sp ? entry.selector : "",
                   leaderboard.simulated_subject_count});
    }
  }
}

const TableDefinition kLeaderboardTable{
    "leaderboard",
    "Leaderboard",
    "Every model on every score, best first, between chance and the human ceiling. Lower is better for MPD, and higher "
    "for the rest. "
    "Means are over images.",
    {{"metric", "sp, mpd-object, mpd-colour, mpd-shape, scanmatch, nss, auc or cc"},
     {"rank", "The place among the models and the centre and random baselines"},
     {"predictor", "A model, a baseline, or people: one other subject at a time, or all the others together"},
     kRole,
     kMean,
     kLow,
     kHigh,
     {"chance", "Random points for Sp and ScanMatch, a uniform walk for MPD, 0 for NSS and CC, and 0.5 for AUC"},
     {"ceiling", "All other subjects for Sp, NSS and AUC, another subject for MPD and ScanMatch, and 1 for CC"},
     {"share_of_ceiling",
      "0 at chance and 1 at the ceiling. Empty unless the ceiling's whole interval is better than chance"},
     kImages,
     kFittedImages,
     kCount,
     kMissing,
     kSelector,
     kSimulatedSubjects},
    [](const Analysis& analysis, TableSink& sink, const Progress& progress) {
      writeRows(computeLeaderboard(analysis, progress), sink);
    }};

const TableDefinition kModelDifferenceTable{"model-differences",
                                            "Paired differences between models",
                                            "Each pair of models, compared on the same subjects and images. The p "
                                            "values are not corrected for the number of pairs. "
                                            "Means are over images.",
                                            {kMetric,
                                             {"a", "The two models"},
                                             {"b", "The two models"},
                                             {"difference", "a's score minus b's, wherever both have one"},
                                             kLow,
                                             kHigh,
                                             {"p", "Two-sided, from the bootstrap; never below 0.002"},
                                             {"better", "The better model, if the interval leaves out zero"},
                                             kImages,
                                             {"fitted_images_a", "How many of the images each was fitted to"},
                                             {"fitted_images_b", "How many of the images each was fitted to"},
                                             kCount,
                                             kMissing,
                                             kSimulatedSubjects},
                                            writeModelDifferences};

const TableDefinition kScoreTable{
    "scores",
    "Scores of each model on each scanpath",
    "The single values behind the leaderboard, for statistics of your own.",
    makeScanpathColumns(
        {{"model", "The model's name"},
         kMetric,
         kImage,
         {"subject", "The subject's id; empty for CC, which has one value an image"},
         {"value", "The score"},
         {"weight", "Its weight in the image's mean: the number of fixations for NSS and AUC, and otherwise 1"},
         kFitted,
         kSimulatedSubjects}),
    writeScoreTable,
    RowScope::Trial};

const TableDefinition kMpdTable{
    "mpd",
    "Markov-path distance",
    "Markov-path distance (Faisal et al., Table 6); lower is more alike. A model is run to the subject's number of "
    "visits. A negative difference from chance beats it. It needs AOIs, and three transitions in each scanpath. "
    "Means are over images.",
    {{"comparison", "between subjects, or a model against the subjects"},
     kSelector,
     kLevel,
     kMean,
     kLow,
     kHigh,
     kSd,
     kCount,
     kMissing,
     {"chance_uniform", "The MPD to uniform walks of the same length, in place of the second path"},
     {"minus_uniform", "The mean minus that chance level"},
     {"chance_shuffled", "The MPD to shuffles of the second path's own visits"},
     {"minus_shuffled", "The mean minus that chance level"},
     {"similarity",
      "The paper's class, given only where the uniform walk is beaten by more than the 95% interval of the difference"},
     kImages,
     kFittedImages,
     kSimulatedSubjects},
    writeMpdTable};

const TableDefinition kSpTable{"sp",
                               "Sp, with its anchors",
                               "The share of a subject's fixations within 2° of one of seven predicted points; higher "
                               "is better. Read a model's score between the anchors. "
                               "Means are over images.",
                               {{"predictor", "What gives the points: a model, a baseline or people"},
                                kRole,
                                kSelector,
                                {"points",
                                 "Their number, or its mean over images if a model has fewer. A person with fewer than "
                                 "seven gives a missing value"},
                                kMean,
                                kLow,
                                kHigh,
                                kSd,
                                kCount,
                                kMissing,
                                kImages,
                                kFittedImages,
                                kSimulatedSubjects},
                               writeSpTable};

}  // namespace gazewright::analysis
