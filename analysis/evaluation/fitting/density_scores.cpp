#include "analysis/evaluation/fitting/density_scores.h"

#include <opencv2/core.hpp>

#include "analysis/metrics/map_metrics.h"
#include "analysis/metrics/scanmatch.h"
#include "analysis/metrics/sp.h"
#include "analysis/models/common/disc_cover.h"
#include "analysis/models/common/model.h"
#include "analysis/selection/canonical_order.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {

FitScores scorePrediction(const ImagePrediction& prediction, const OculomotorBias& bias, Random random) {
  const SaliencyMap& density = prediction.fixation_density.density;
  const double px_per_degree = requirePxPerDegree(*prediction.image);
  const std::vector<Fixation> points = toFixations(computeBestCover(density, px_per_degree, kSpPointCount));
  const ScanpathSampler sampler(prediction.fixation_density, px_per_degree);
  const double mean_density = cv::mean(density.cells)[0];
  RunningStatistics sp_scores;
  RunningStatistics nss;
  RunningStatistics bits;
  RunningStatistics scanmatch_scores;
  for (const Scanpath& path : prediction.image->scanpaths) {
    sp_scores.add(computeSp(path.fixations, points, path.px_per_degree.value_or(px_per_degree)));
    scanmatch_scores.add(computeScanMatch(
        path.fixations, sampler.sampleScanpath(bias, path.fixations.size(), random.fork(hashPositions(path))),
        density.image_px));
  }
  const std::vector<Point> positions_px = collectFixatedPositions(*prediction.image);
  for (const MapSample& sample : sampleMap(density.toImage(), positions_px)) nss.add(sample.nss);
  for (const Point position_px : positions_px)
    bits.add(std::log2(density.cells(density.findCell(position_px)) / mean_density));
  return {sp_scores.getMean(), nss.getMean(), bits.getMean(), scanmatch_scores.getMean()};
}

std::vector<Column> appendSummaryColumns(std::vector<Column> columns) {
  for (const std::string_view name : kFitScoreNames)
    columns.insert(columns.end(), {Column(name), Column(std::string(name) + "_se")});
  return columns;
}

std::vector<Cell> appendSummaryCells(std::vector<Cell> row, std::span<const FitScores> by_image) {
  for (std::size_t score_index = 0; score_index < kFitScoreNames.size(); ++score_index) {
    RunningStatistics summary;
    for (const FitScores& scores : by_image) summary.add(scores[score_index]);
    row.insert(row.end(), {summary.getMean(), summary.getStandardError()});
  }
  return row;
}

}  // namespace gazewright::analysis
