#include "analysis/evaluation/conspicuity_scores.h"

#include <map>

namespace gazewright::analysis {
namespace {

struct ScatterAccumulator {
  RunningStatistics d_prime;
  RunningStatistics sp;
  std::vector<Point> points;

  void addScore(const MapScore::PerScanpath& score) {
    d_prime.add(toOptional(score.d_prime));
    sp.add(score.sp);
    if (score.sp && score.d_prime) points.push_back({*score.d_prime, *score.sp});
  }

  [[nodiscard]] std::optional<double> computeCorrelation() const {
    RunningStatistics x;
    RunningStatistics y;
    for (const Point point : points) {
      x.add(point.x);
      y.add(point.y);
    }
    if (!(x.getSd() > 0 && y.getSd() > 0)) return std::nullopt;
    double products = 0;
    for (const Point point : points) products += (point.x - *x.getMean()) * (point.y - *y.getMean());
    return products / static_cast<double>(points.size() - 1) / (*x.getSd() * *y.getSd());
  }
};

std::vector<Point> computeTrend(const std::vector<Point>& points) {
  constexpr double kBinWidth = 0.25;
  constexpr int kMinBinCount = 10;
  std::map<double, std::pair<Point, int>> bins;
  for (const Point point : points) {
    auto& [sum, count] = bins[std::floor(point.x / kBinWidth)];
    sum += point;
    ++count;
  }
  std::vector<Point> trend;
  for (const auto& [bin_index, total] : bins) {
    if (total.second >= kMinBinCount) trend.push_back(total.first / total.second);
  }
  return trend;
}

ImageMapScores scoreMapsAtEachScale(const ViewedImage& image, Selector selector) {
  std::map<std::optional<double>, std::vector<std::size_t>> indices_by_scale;
  for (const auto& [index, path] : std::views::enumerate(image.scanpaths))
    indices_by_scale[image.findModelScale(path)].push_back(index);
  ImageMapScores scores(kMapCount * image.scanpaths.size());
  for (const auto& [px_per_degree, path_indices] : indices_by_scale) {
    ViewedImage scaled_image{image.stimulus, px_per_degree};
    for (const std::size_t index : path_indices) scaled_image.scanpaths.push_back(image.scanpaths[index]);
    const MapScorer scorer(scaled_image);
    for (int map_index = 0; map_index < kMapCount; ++map_index) {
      const MapScore map_score = scorer.scoreMap(scorer.getMaps()[map_index], selector);
      for (const auto& [index, score] : std::views::zip(path_indices, map_score.paths))
        scores[map_index * image.scanpaths.size() + index] = score;
    }
  }
  return scores;
}

}  // namespace

std::vector<std::shared_ptr<const ImageMapScores>> scoreConspicuityMaps(const Analysis& analysis, Selector selector,
                                                                        const Progress& progress) {
  const auto score_image = [&](std::size_t index) {
    const ViewedImage& image = analysis.getSelection().images[index];
    if (analysis.getOptions().selection.hasTimeWindow()) {
      const MapScore::PerScanpath missing_score{.d_prime = std::unexpected("the map has no times for a time window")};
      return std::make_shared<const ImageMapScores>(kMapCount * image.scanpaths.size(), missing_score);
    }
    return analysis.getCache().getOrCompute(computeScanpathsKey(image).combineWith(kSelectorNames[selector]),
                                            [&] { return scoreMapsAtEachScale(image, selector); });
  };
  return parallelMap(analysis.getImages().size(), score_image, progress);
}

DPrimeScatter computeDPrimeScatter(const Analysis& analysis, Selector selector, const Progress& progress) {
  std::array<ScatterAccumulator, kMapCount> accumulators;
  ScatterAccumulator all_maps;
  for (const auto& scores : scoreConspicuityMaps(analysis, selector, progress)) {
    const std::size_t path_count = scores->size() / kMapCount;
    for (std::size_t index = 0; const MapScore::PerScanpath& score : *scores) {
      accumulators[index++ / path_count].addScore(score);
      all_maps.addScore(score);
    }
  }
  DPrimeScatter scatter{all_maps.points,
                        all_maps.computeCorrelation(),
                        computeTrend(all_maps.points),
                        {},
                        selector,
                        analysis.getSelection().countSimulatedSubjects()};
  for (const auto& [name, accumulator] : std::views::zip(kMapNames, accumulators))
    scatter.by_map.push_back({name, accumulator.sp, accumulator.d_prime, accumulator.computeCorrelation()});
  scatter.by_map.push_back({{"all", "All maps"}, all_maps.sp, all_maps.d_prime, scatter.correlation});
  return scatter;
}

}  // namespace gazewright::analysis
