#include "analysis/tables/comparison.h"

#include "analysis/evaluation/pairwise_comparison.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/tables.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/parallel_ordered.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

const Column kViewerA{"a", "A subject"};
const Column kViewerB{"b", "Another subject, or a model"};

// One metric's value for one pair on one image.
struct PairRow {
  const std::string& image;
  const Scanpath& a;
  const Scanpath& b;
  const Metric& metric;
  std::size_t part_index;
  std::optional<double> value;
  bool is_fitted;

  [[nodiscard]] bool isSimulated() const { return a.kind == ViewerKind::Simulated || b.kind == ViewerKind::Simulated; }
};

void forEachPairRow(const Analysis& analysis, std::span<const Metric* const> metrics, const Progress& progress,
                    auto&& visit) {
  constexpr std::size_t kImagesPerBatch = 32;
  const auto compute_values = [&](std::size_t index) {
    return PairwiseMetricValues(analysis, index / metrics.size(), *metrics[index % metrics.size()]);
  };
  std::vector<PairwiseMetricValues> by_metric;
  auto image = analysis.getSelection().images.begin();
  const auto emit_rows = [&](PairwiseMetricValues values) {
    by_metric.push_back(std::move(values));
    if (by_metric.size() < metrics.size()) return;
    const std::string name = image->stimulus->getName();
    std::vector<bool> is_fitted(image->scanpaths.size());
    for (const auto& model : analysis.getModels()) is_fitted.push_back(model->wasFittedTo(*image->stimulus));
    const PairwiseMetricValues& pairs = by_metric.front();
    pairs.forEachPair([&](std::size_t a, std::size_t b, const Metric::Values& /*first*/) {
      for (std::size_t i = 0; i < metrics.size(); ++i) {
        for (std::size_t part_index = 0; part_index < metrics[i]->getPartNames().size(); ++part_index) {
          visit(PairRow{name, pairs.getPath(a).path, pairs.getPath(b).path, *metrics[i], part_index,
                        by_metric[i].getValues(a, b)[part_index], is_fitted[b]});
        }
      }
    });
    by_metric.clear();
    ++image;
  };
  parallelMapOrdered(analysis.getImages().size() * metrics.size(), kImagesPerBatch * metrics.size(), compute_values,
                     emit_rows, progress);
}

void writeSimilarityTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  struct PairSummary {
    RunningStatistics values;
    std::size_t fitted_count = 0;
    bool is_simulated = false;
  };
  std::vector<const Metric*> metrics;
  std::vector<std::string_view> parts;
  for (const Metric& metric : getAllMetrics()) {
    if (metric.id == MetricId::Sp && !analysis.getSelection().hasPxPerDegree()) continue;
    const auto level = getMpdLevel(metric.id);
    if (level && !std::ranges::contains(analysis.getOptions().levels, *level)) continue;
    metrics.push_back(&metric);
    parts.append_range(metric.getPartNames());
  }
  std::map<std::pair<std::string, std::string>, std::vector<PairSummary>> pairs;
  std::size_t row_index = 0;  // A pair's rows are consecutive, in the order of `parts`.
  PairSummary* summary = nullptr;
  forEachPairRow(analysis, metrics, progress, [&](const PairRow& row) {
    if (row_index++ % parts.size() == 0)
      summary = pairs.try_emplace({row.a.viewer.formatLabel(), row.b.viewer.formatLabel()}, parts.size())
                    .first->second.data();
    summary->values.add(row.value);
    summary->fitted_count += row.is_fitted && row.value ? 1 : 0;
    (summary++)->is_simulated = row.isSimulated();
  });
  for (const auto& [names, by_part] : pairs) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const auto& [values, fitted_count, is_simulated] = by_part[index];
      sink.addRow({names.first, names.second, parts[index], values.getMean(), values.getSd(), values.getCount(),
                   values.getMissingCount(), fitted_count, is_simulated});
    }
  }
}

}  // namespace

void writeComparison(const Analysis& analysis, std::span<const std::string> metric_names, TableSink& sink,
                     const Progress& progress) {
  std::vector<const Metric*> metrics;
  for (const std::string& name : metric_names) metrics.push_back(&findMetric(name));
  sink.setHeader(kComparisonTable.columns);
  forEachPairRow(analysis, metrics, progress, [&](const PairRow& row) {
    sink.addRow({row.image, row.a.viewer.formatLabel(), row.b.viewer.formatLabel(),
                 row.metric.getPartNames()[row.part_index], row.value, row.is_fitted, row.isSimulated()});
  });
}

const TableDefinition kSimilarityTable{"similarity",
                                       "Similarity of each pair of viewers",
                                       "Each ordered pair of viewers on each metric, over the images that both saw. "
                                       "The command compare gives the value on each image.",
                                       {kViewerA,
                                        kViewerB,
                                        kMetric,
                                        {"mean", "The mean over images. Fréchet distance is in pixels"},
                                        kSd,
                                        kCount,
                                        kMissing,
                                        kFittedImages,
                                        kSimulated},
                                       writeSimilarityTable};

const TableDefinition kComparisonTable{"compare",
                                       "Comparison",
                                       "Printed by the command compare: each metric on each image, for each ordered "
                                       "pair of subjects and for each subject against each model.",
                                       {kImage,
                                        kViewerA,
                                        kViewerB,
                                        kMetric,
                                        {"value", "The metric's value. Fréchet distance is in pixels"},
                                        kFitted,
                                        kSimulated}};

}  // namespace gazewright::analysis
