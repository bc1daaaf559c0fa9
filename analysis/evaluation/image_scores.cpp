#include "analysis/evaluation/image_scores.h"

#include <map>
#include <numeric>

#include "analysis/evaluation/leave_one_out_cover.h"
#include "analysis/evaluation/pairwise_comparison.h"
#include "analysis/metrics/sp.h"
#include "analysis/selection/canonical_order.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

// Every predictor must have `kSpPointCount` points, so a subject with fewer gives nullopt.
std::optional<double> computeFixedLengthSp(const Scanpath& subject, std::span<const Fixation> points) {
  if (!subject.px_per_degree || points.size() < kSpPointCount) return std::nullopt;
  return computeSp(subject.fixations, points.first(kSpPointCount), *subject.px_per_degree);
}

ImageScores makeMissingScores(const ViewedImage& image) {
  ImageScores scores(image.scanpaths.size());
  for (std::size_t index = 0; index < scores.size(); ++index) scores[index].subject_index = index;
  return scores;
}

std::vector<Point> getOnImagePositions(const ViewedImage& image, const Scanpath& path) {
  std::vector<Point> positions_px;
  for (const Fixation& fixation : path.fixations) {
    if (image.stimulus->size_px.contains(fixation.position_px)) positions_px.push_back(fixation.position_px);
  }
  return positions_px;
}

double countPixels(const ViewedImage& image) {
  return 1.0 * image.stimulus->size_px.width * image.stimulus->size_px.height;
}

Density computePooledDensity(const ViewedImage& image) {
  Density density(image.stimulus->size_px, *image.px_per_degree);
  for (const std::size_t index : getCanonicalOrder(image.scanpaths)) density.add(image.scanpaths[index]);
  return density;
}

// Computes NSS or AUC. Each scanpath is weighted by its fixation count, so the image mean equals the pooled score.
ImageScores scoreMapSamples(const ViewedImage& image, MetricId metric, auto&& sample_map) {
  ImageScores scores = makeMissingScores(image);
  std::vector<MapSample> pooled;
  std::vector<std::size_t> counts;
  for (const Scanpath& path : image.scanpaths) {
    const std::vector<MapSample> path_samples = sample_map(path, getOnImagePositions(image, path));
    pooled.append_range(path_samples);
    counts.push_back(path_samples.size());
  }
  std::vector<double> values = computeAucJuddContributions(pooled, countPixels(image));
  if (metric == MetricId::Nss) std::ranges::transform(pooled, values.begin(), &MapSample::nss);
  const double* next = values.data();
  for (std::size_t index = 0; index < scores.size(); next += counts[index++]) {
    scores[index].weight = static_cast<double>(counts[index]);
    if (counts[index] > 0)
      scores[index].value = std::accumulate(next, next + counts[index], 0.0) / scores[index].weight;
  }
  return scores;
}

ImageScores scoreBestCoverSp(const ViewedImage& image) {
  std::vector<Point> positions_px;
  std::vector<double> radii_px;
  std::map<std::string_view, std::vector<std::size_t>> indices_by_subject;
  for (const std::size_t index : getCanonicalOrder(image.scanpaths)) {
    const Scanpath& path = image.scanpaths[index];
    for (const Point position : getOnImagePositions(image, path)) {
      indices_by_subject[path.getSubject()].push_back(positions_px.size());
      positions_px.push_back(position);
      radii_px.push_back(kSpRadiusDeg * path.px_per_degree.value_or(*image.px_per_degree));
    }
  }
  LeaveOneOutCover cover(positions_px, radii_px, kSpPointCount);
  ImageScores scores = makeMissingScores(image);
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const Scanpath& path = image.scanpaths[index];
    std::vector<Fixation> points;
    for (const std::size_t position : cover.selectExcluding(indices_by_subject[path.getSubject()]))
      points.push_back({positions_px[position]});
    scores[index].value = computeFixedLengthSp(path, points);
  }
  return scores;
}

ImageScores scoreOthersDensity(const ViewedImage& image, MetricId metric) {
  const Density pooled_density = computePooledDensity(image);
  return scoreMapSamples(image, metric, [&](const Scanpath& subject, const std::vector<Point>& positions_px) {
    Density subject_density(image.stimulus->size_px, *image.px_per_degree);
    bool has_others = false;
    for (const Scanpath& path : image.scanpaths) {
      if (path.getSubject() == subject.getSubject()) subject_density.add(path);
      has_others =
          has_others || (path.getSubject() != subject.getSubject() && !getOnImagePositions(image, path).empty());
    }
    Density others_density = pooled_density;
    others_density.subtract(subject_density);
    return has_others ? sampleMap(others_density, positions_px, countPixels(image)) : std::vector<MapSample>();
  });
}

CodedPath getCodedSample(const Analysis& analysis, std::size_t image_index, const Model& model) {
  const auto& [coded, model_samples] = analysis.getImages()[image_index];
  const auto model_index = analysis.findModel(model.getId());
  return model_index ? model_samples[*model_index]
                     : coded.encodeScanpath(analysis.getModelRunner().sampleScanpath(model, image_index));
}

}  // namespace

ImageScores scoreModel(const Analysis& analysis, std::size_t image_index, const Model& model, MetricId metric) {
  const CodedImage& coded = analysis.getImages()[image_index].coded;
  const ViewedImage& image = coded.getImage();
  ImageScores scores = metric == MetricId::Cc && !image.scanpaths.empty() ? ImageScores(1) : makeMissingScores(image);
  if (!image.px_per_degree || scores.empty()) return scores;
  if (metric == MetricId::Nss || metric == MetricId::Auc || metric == MetricId::Cc) {
    std::map<std::optional<double>, std::shared_ptr<const ModelMap>> maps_by_scale;
    const auto get_map = [&](std::optional<double> px_per_degree) {
      auto& map = maps_by_scale[px_per_degree];
      if (!map) map = analysis.getModelRunner().predictScoredMap(model, image_index, px_per_degree);
      return map;
    };
    const auto image_map = get_map(image.px_per_degree);
    if (!image_map) return scores;
    if (metric == MetricId::Cc)
      return {{computeCorrelation(image_map->coarse_density.getCells(), computePooledDensity(image).getCells())}};
    return scoreMapSamples(image, metric, [&](const Scanpath& path, const std::vector<Point>& positions_px) {
      const auto map = get_map(image.findModelScale(path));
      std::vector<MapSample> samples(positions_px.size());
      std::ranges::transform(positions_px, samples.begin(),
                             [&](Point position_px) { return map->getSampleAt(position_px); });
      return samples;
    });
  }
  const Metric& comparison = getMetric(metric);
  const CodedPath model_sample = metric == MetricId::Sp ? CodedPath() : getCodedSample(analysis, image_index, model);
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const CodedPath& subject = coded.getSubjectPaths()[index];
    const auto model_path =
        makeComparableModelPath(analysis, image_index, model, model_sample, subject, comparison.model_length);
    if (model_path) scores[index].value = comparison.compare(image, subject, *model_path)[0];
  }
  return scores;
}

ImageScores scoreSubjectPairs(const CodedImage& image, const CodedImage& other_image, MetricId metric) {
  const bool is_same_image = &image == &other_image;
  const Placement rescaling{0, 0, image.getImage().stimulus->size_px, other_image.getImage().stimulus->size_px};
  const Metric& comparison = getMetric(metric);
  ImageScores scores;
  for (std::size_t b = 0; b < other_image.getSubjectPaths().size(); ++b) {
    CodedPath predictor = other_image.getSubjectPaths()[b];
    for (Fixation& fixation : predictor.path.fixations) {
      if (!is_same_image) fixation.position_px = rescaling.screenFromImage(fixation.position_px);
    }
    // A symmetric metric evaluates each pair once.
    for (std::size_t a = 0; a < (is_same_image && metric != MetricId::Sp ? b : image.getSubjectPaths().size()); ++a) {
      const CodedPath& subject = image.getSubjectPaths()[a];
      if (subject.path.getSubject() == predictor.path.getSubject()) continue;
      scores.push_back({metric == MetricId::Sp ? computeFixedLengthSp(subject.path, predictor.path.fixations)
                                               : comparison.compare(image.getImage(), subject, predictor)[0],
                        a, is_same_image ? std::optional(b) : std::nullopt});
    }
  }
  return scores;
}

ImageScores scoreAllOthers(const ViewedImage& image, MetricId metric) {
  if (!image.px_per_degree) return makeMissingScores(image);
  ImageScores scores = metric == MetricId::Sp ? scoreBestCoverSp(image) : scoreOthersDensity(image, metric);
  for (Observation& score : scores) score.is_leave_one_out = true;
  return scores;
}

ImageScores scoreChance(const Analysis& analysis, std::size_t image_index, const Model* model) {
  const CodedImage& image = analysis.getImages()[image_index].coded;
  const std::vector<CodedPath>& subjects = image.getSubjectPaths();
  std::vector<RunningStatistics> means(2 * kLevels.size() * subjects.size());
  const auto add_pair = [&](std::size_t a, const CodedPath& b, const PerLevel<ChanceLevels>& chance) {
    for (std::size_t slot = a; const Level level : kLevels) {
      const MarkovPath& subject_markov = subjects[a].markov[level];
      for (const SurrogatePaths* surrogates : {&chance[level].uniform, &chance[level].shuffled}) {
        if (subject_markov.computeDistance(b.markov[level]))
          means[slot].add(surrogates->computeMeanDistance(subject_markov));
        slot += subjects.size();
      }
    }
  };
  if (!model) {
    for (const CodedPath& b : subjects) {
      const auto chance = computePathChanceLevels(analysis, image_index, b);
      for (std::size_t a = 0; a < subjects.size(); ++a) {
        if (subjects[a].path.getSubject() != b.path.getSubject()) add_pair(a, b, chance);
      }
    }
  } else if (image.getImage().px_per_degree) {
    const CodedPath model_sample = getCodedSample(analysis, image_index, *model);
    std::map<std::pair<std::size_t, std::optional<double>>, PerLevel<ChanceLevels>> chance_by_length_and_scale;
    for (std::size_t a = 0; a < subjects.size(); ++a) {
      const auto matched = makeComparableModelPath(analysis, image_index, *model, model_sample, subjects[a],
                                                   Metric::ModelLength::SubjectVisitCount);
      if (!matched) continue;
      const auto [entry, is_new] =
          chance_by_length_and_scale.try_emplace({matched->visits.size(), matched->path.px_per_degree});
      if (is_new) entry->second = computePathChanceLevels(analysis, image_index, *matched);
      add_pair(a, *matched, entry->second);
    }
  }
  ImageScores scores;
  for (std::size_t slot = 0; slot < means.size(); ++slot) {
    scores.push_back({means[slot].getMean(), slot % subjects.size(), {}, static_cast<double>(means[slot].getCount())});
  }
  return scores;
}

}  // namespace gazewright::analysis
