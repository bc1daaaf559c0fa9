#include "analysis/evaluation/pairwise_comparison.h"

#include <format>

#include "analysis/metrics/sp.h"
#include "analysis/selection/canonical_order.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"

namespace gazewright::analysis {

std::optional<CodedPath> makeComparableModelPath(const Analysis& analysis, std::size_t image_index, const Model& model,
                                                 const CodedPath& model_sample, const CodedPath& subject,
                                                 Metric::ModelLength length) {
  const CodedImage& image = analysis.getImages()[image_index].coded;
  const auto px_per_degree = image.getImage().findModelScale(subject.path);
  if (length == Metric::ModelLength::SpPoints)
    return CodedPath{analysis.getModelRunner().predictSpPoints(model, image_index, px_per_degree)};
  std::optional<CodedPath> rescaled_sample;
  if (px_per_degree != image.getImage().px_per_degree)
    rescaled_sample = image.encodeScanpath(analysis.getModelRunner().sampleScanpath(model, image_index, px_per_degree));
  const CodedPath& sample = rescaled_sample ? *rescaled_sample : model_sample;
  if (sample.path.fixations.empty()) return std::nullopt;
  if (length == Metric::ModelLength::SubjectVisitCount) return image.truncateToMatchVisits(sample, subject);
  return image.truncateToFixations(sample, subject.path.fixations.size());
}

PerLevel<ChanceLevels> computePathChanceLevels(const Analysis& analysis, std::size_t image_index,
                                               const CodedPath& path) {
  const CodedImage& image = analysis.getImages()[image_index].coded;
  const Random random = Random(analysis.getOptions().seed).fork(image.getImage().stimulus->getName());
  const bool is_model = path.path.kind == ViewerKind::Model;
  PerLevel<States> states = image.getStates();
  // The surrogates of a level take a quarter of the time, and only this level is never needed by the leaderboard.
  if (!std::ranges::contains(analysis.getOptions().levels, Level::Class)) states[Level::Class] = {};
  return computeChanceLevels(path.visits, states,
                             is_model ? random.fork(path.path.viewer.name) : random.fork(hashPositions(path.path)));
}

PairwiseMetricValues::PairwiseMetricValues(const Analysis& analysis, std::size_t image_index, const Metric& metric)
    : image_(&analysis.getImages()[image_index]), values_(image_->coded.getSubjectPaths().size() * getColumnCount()) {
  const ViewedImage& viewed_image = image_->coded.getImage();
  const std::size_t subject_count = image_->coded.getSubjectPaths().size();
  forEachPair([&](std::size_t a, std::size_t b, const Metric::Values& /*unset*/) {
    Metric::Values& values = values_[a * getColumnCount() + b];
    if (b >= subject_count) {
      const Model& model = *analysis.getModels()[b - subject_count];
      const auto model_path =
          makeComparableModelPath(analysis, image_index, model, getPath(b), getPath(a), metric.model_length);
      if (model_path) values = metric.compare(viewed_image, getPath(a), *model_path);
    } else {
      const bool is_symmetric = metric.kind != Metric::Kind::AsymmetricSimilarity;
      // MultiMatch breaks ties between alignments by the order of its arguments.
      const bool is_swapped = is_symmetric && a < b && isCanonicallyBefore(getPath(b).path, getPath(a).path);
      values = is_symmetric && b < a
                   ? getValues(b, a)
                   : metric.compare(viewed_image, getPath(is_swapped ? b : a), getPath(is_swapped ? a : b));
    }
  });
}

const CodedPath& PairwiseMetricValues::getPath(std::size_t index) const {
  const std::vector<CodedPath>& subjects = image_->coded.getSubjectPaths();
  return index < subjects.size() ? subjects[index] : image_->model_samples[index - subjects.size()];
}

std::optional<PairReport> comparePair(const Analysis& analysis, std::size_t image_index, std::string_view a,
                                      std::string_view b) {
  auto path_a = analysis.findScanpath(image_index, a);
  auto path_b = analysis.findScanpath(image_index, b);
  if (path_a && path_a->path.kind == ViewerKind::Model) path_a.swap(path_b);
  if (!path_a || !path_b || path_a->path.kind == ViewerKind::Model) return std::nullopt;
  const Analysis::Image& image = analysis.getImages()[image_index];
  const auto get_comparable_path = [&](Metric::ModelLength length) {
    if (path_b->path.kind != ViewerKind::Model) return path_b;
    const std::size_t index = *analysis.findModel(path_b->path.viewer.name);
    return makeComparableModelPath(analysis, image_index, *analysis.getModels()[index], image.model_samples[index],
                                   *path_a, length);
  };

  PairReport report{path_a->path, get_comparable_path(Metric::ModelLength::SpPoints)->path};
  const auto px_per_degree = path_a->path.px_per_degree;
  for (const Fixation& fixation : path_a->path.fixations) {
    report.is_matched.push_back(px_per_degree &&
                                computeSp({&fixation, 1}, report.b_for_sp.fixations, *px_per_degree) == 1);
  }
  const auto visits_matched = get_comparable_path(Metric::ModelLength::SubjectVisitCount);
  const auto chance =
      visits_matched ? computePathChanceLevels(analysis, image_index, *visits_matched) : PerLevel<ChanceLevels>();

  for (const Metric& metric : getAllMetrics()) {
    const auto path = get_comparable_path(metric.model_length);
    const bool is_defined = path && (px_per_degree || metric.model_length != Metric::ModelLength::SpPoints);
    const Metric::Values values =
        is_defined ? metric.compare(image.coded.getImage(), *path_a, *path) : Metric::Values();
    const auto level = getMpdLevel(metric.id);
    for (const MetricPart& part : std::span(&getMetricPart(metric.id), metric.getPartNames().size())) {
      report.values.push_back(
          {&part, values[part.index],
           level ? chance[*level].uniform.computeMeanDistance(path_a->markov[*level]) : std::nullopt,
           level ? chance[*level].shuffled.computeMeanDistance(path_a->markov[*level]) : std::nullopt});
    }
  }
  return report;
}

Table PairReport::toTable() const {
  Table table({"metric", "value", "chance_uniform", "chance_shuffled"});
  for (const auto& [part, value, uniform, shuffled] : values) table.addRow({part->name, value, uniform, shuffled});
  return table;
}

std::string formatFittedWarning(const Analysis& analysis, std::optional<std::size_t> image_index) {
  const std::span all_images = analysis.getSelection().images;
  const std::span images = image_index ? all_images.subspan(*image_index, 1) : all_images;
  std::vector<std::string> sentences;
  for (const auto& model : analysis.getModels()) {
    const auto count =
        std::ranges::count_if(images, [&](const ViewedImage& image) { return model->wasFittedTo(*image.stimulus); });
    if (count == 0) continue;
    sentences.push_back(
        std::format("{} was fitted to {}.", model->getName(),
                    image_index ? "this image" : std::format("{} of these {} images", count, images.size())));
  }
  return joinText(sentences, " ");
}

std::string formatMatrixWarning(const Analysis& analysis, const MetricPart& part,
                                std::optional<std::size_t> image_index) {
  std::string fitted_warning = formatFittedWarning(analysis, image_index);
  if (analysis.getModels().empty() || part.metric->model_length != Metric::ModelLength::SpPoints) return fitted_warning;
  return std::format(
      "A model has at most {} points here and a subject all their fixations; the table Sp gives both the same "
      "number.{}{}",
      kSpPointCount, fitted_warning.empty() ? "" : " ", fitted_warning);
}

LabelledMatrix computeSimilarityMatrix(const Analysis& analysis, const MetricPart& part,
                                       std::optional<std::size_t> image_index, const Progress& progress) {
  const std::vector<std::string> viewers = analysis.getSelection().getViewerNames();
  LabelledMatrix matrix{"a", viewers, viewers};
  for (const auto& model : analysis.getModels()) matrix.column_names.push_back(model->getName());
  const auto compare_on_image = [&](std::size_t index) {
    const PairwiseMetricValues pairs(analysis, image_index.value_or(index), *part.metric);
    std::vector<std::size_t> column_by_path;
    for (std::size_t path_index = 0; path_index < pairs.getColumnCount(); ++path_index) {
      const std::string label = pairs.getPath(path_index).path.viewer.formatLabel();
      column_by_path.push_back(std::ranges::find(matrix.column_names, label) - matrix.column_names.begin());
    }
    std::vector<std::pair<std::size_t, std::optional<double>>> entries;  // (matrix index, value) pairs.
    pairs.forEachPair([&](std::size_t a, std::size_t b, const Metric::Values& values) {
      entries.emplace_back(column_by_path[a] * matrix.column_names.size() + column_by_path[b], values[part.index]);
    });
    return entries;
  };
  std::vector<RunningStatistics> means(viewers.size() * matrix.column_names.size());
  for (const auto& entries : parallelMap(image_index ? 1 : analysis.getImages().size(), compare_on_image, progress)) {
    for (const auto& [index, value] : entries) means[index].add(value);
  }
  matrix.values.assign_range(means | std::views::transform(&RunningStatistics::getMean));
  return matrix;
}

}  // namespace gazewright::analysis
