#include "analysis/models/common/density/density_model.h"

#include <opencv2/core.hpp>

#include "analysis/models/common/disc_cover.h"

namespace gazewright::analysis {

std::vector<Point> DensityModel::predictPoints(const ViewedImage& image, std::size_t count) const {
  return computeBestCover(getCachedDensity(image)->density, requirePxPerDegree(image), count);
}

QImage DensityModel::predictMap(const ViewedImage& image) const { return getCachedDensity(image)->density.toImage(); }

std::vector<Scanpath> DensityModel::sampleScanpaths(const ViewedImage& image, std::size_t count,
                                                    std::size_t sample_count) const {
  const ScanpathSampler sampler(*getCachedDensity(image), requirePxPerDegree(image));
  return makeSeededSamples(random_, image, sample_count, [&](Random random) {
    return makeScanpath(image, sampler.sampleScanpath(bias_, std::min(count, kMaxPoints), random));
  });
}

FixationDensity DensityModel::makeDensityFromMap(const cv::Mat& map, const ViewedImage& image) {
  SaliencyMap density{{}, image.stimulus->size_px};
  cv::normalize(map, density.cells, 0, 1, cv::NORM_MINMAX, CV_32F);
  density.cells = cv::max(density.cells, 0);
  constexpr double kCellsPerDegree = 8;
  const cv::Size grid = computeGridSize(density.image_px, requirePxPerDegree(image), kCellsPerDegree);
  if (grid.area() < density.cells.size().area()) density = density.resampleToGrid(grid);
  return {density, density};
}

std::shared_ptr<const FixationDensity> DensityModel::getCachedDensity(const ViewedImage& image) const {
  const Stimulus& stimulus = *image.stimulus;
  return density_cache_.getOrCompute(
      CacheKey().combineWith(stimulus.path.string(), stimulus.hash, requirePxPerDegree(image)),
      [&] { return predictDensity(image); });
}

}  // namespace gazewright::analysis
