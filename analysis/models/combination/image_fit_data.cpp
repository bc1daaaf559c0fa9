#include "analysis/models/combination/image_fit_data.h"

namespace gazewright::analysis {

ImageFitData computeImageFitData(const ViewedImage& image, Selector selector) {
  const MapScorer scorer(image);
  ImageFitData fit_data{&image, PeakTable(scorer.getMaps(), scorer.getRegions()),
                        NormalEquations(scorer.getMaps(), image.scanpaths)};
  std::array<MapScore, kMapCount> map_scores;
  for (int map_index = 0; map_index < kMapCount; ++map_index) {
    map_scores[map_index] = scorer.scoreMap(scorer.getMaps()[map_index], selector);
    fit_data.sp_by_map[map_index] = map_scores[map_index].summariseSp();
  }
  for (std::size_t scanpath_index = 0; scanpath_index < image.scanpaths.size(); ++scanpath_index) {
    ImageFitData::ScanpathFit scanpath_fit{
        fitScanpath(scorer.getMaps(), scorer.getRegions(), fit_data.peaks, scanpath_index)};
    if (scanpath_fit.weights) {
      scanpath_fit.score =
          scorer.scoreMap(scorer.getMaps().combineMaps(*scanpath_fit.weights), selector, scanpath_index).paths.front();
    }
    RunningStatistics map_sp;
    for (int map_index = 0; map_index < kMapCount; ++map_index) {
      const MapScore::PerScanpath& map_score = map_scores[map_index].paths[scanpath_index];
      map_sp.add(map_score.sp);
      if (map_score.sp > scanpath_fit.best_map_score.sp) {
        scanpath_fit.best_map_index = map_index;
        scanpath_fit.best_map_score = map_score;
      }
    }
    fit_data.mean_map_sp.add(map_sp.getMean());
    fit_data.scanpath_fits.push_back(scanpath_fit);
  }
  return fit_data;
}

ExpectedWeights fitClassWeights(ClassFitMethod method, std::span<const ImageFitData* const> images, Random random,
                                const Progress& progress) {
  if (method == ClassFitMethod::DPrime) {
    // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the result holds only weights or a message.
    return maximiseDPrime([&](const MapWeights& weights) {
      progress.reportFraction(0);
      DPrimeSum total;
      for (const ImageFitData* image : images) total.merge(image->peaks.computeDPrimeSum(weights));
      return total;
    });
  }
  if (method == ClassFitMethod::LeastSquares) {
    NormalEquations equations;
    for (const ImageFitData* image : images) equations.merge(image->equations);
    return equations.solveNonNegative();
  }
  std::vector<MapWeights> mixtures;
  for (const ImageFitData* image : images) {
    for (const ImageFitData::ScanpathFit& scanpath_fit : image->scanpath_fits) {
      if (scanpath_fit.weights) mixtures.push_back(*scanpath_fit.weights);
    }
  }
  return findDensestCluster(mixtures, random);
}

std::optional<std::size_t> findBestMap(std::span<const ImageFitData* const> images) {
  std::array<std::optional<double>, kMapCount> totals;
  for (const ImageFitData* image : images) {
    for (int map_index = 0; map_index < kMapCount; ++map_index) {
      const RunningStatistics& sp = image->sp_by_map[map_index];
      if (sp.getCount() > 0)
        totals[map_index] = totals[map_index].value_or(0) + *sp.getMean() * static_cast<double>(sp.getCount());
    }
  }
  const auto best = std::ranges::max_element(totals);
  return *best ? std::optional<std::size_t>(best - totals.begin()) : std::nullopt;
}

}  // namespace gazewright::analysis
