#include "analysis/models/common/conspicuity/map_scorer.h"

#include <opencv2/core.hpp>

#include "analysis/metrics/sp.h"
#include "analysis/models/common/model.h"

namespace gazewright::analysis {

RunningStatistics MapScore::summariseSp() const {
  RunningStatistics summary;
  for (const PerScanpath& path : paths) summary.add(path.sp);
  return summary;
}

ExpectedDPrime MapScore::computeMeanDPrime() const {
  RunningStatistics summary;
  for (const PerScanpath& path : paths) summary.add(toOptional(path.d_prime));
  if (summary.getCount() > 0) return *summary.getMean();
  return paths.empty() ? std::unexpected("nobody has viewed the image") : paths.front().d_prime;
}

MapScorer::MapScorer(const ViewedImage& viewed_image)
    : image_(&viewed_image),
      maps_(getConspicuityMaps(viewed_image)),
      regions_((*maps_)[0], requirePxPerDegree(viewed_image), viewed_image.scanpaths) {}

MapScore MapScorer::scoreMap(const SaliencyMap& map, Selector selector,
                             std::optional<std::size_t> scanpath_index) const {
  const std::size_t first_index = scanpath_index.value_or(0);
  const std::size_t scanpath_count = scanpath_index ? 1 : image_->scanpaths.size();
  MapScore result{{.kind = ViewerKind::Model, .px_per_degree = image_->px_per_degree}};
  if (cv::countNonZero(map.cells) == 0) {
    result.paths.assign(scanpath_count, {.d_prime = std::unexpected("the map is flat")});
    return result;
  }
  result.points.fixations = toFixations(selectPoints(map, selector, *image_->px_per_degree, kSpPointCount));
  const auto d_primes = computeDPrimes(map, regions_, std::span(regions_.paths).subspan(first_index, scanpath_count));
  for (std::size_t i = 0; i < scanpath_count; ++i) {
    const Scanpath& path = image_->scanpaths[first_index + i];
    result.paths.push_back(
        {computeSp(path.fixations, result.points.fixations, path.px_per_degree.value_or(*image_->px_per_degree)),
         d_primes[i]});
  }
  return result;
}

}  // namespace gazewright::analysis
