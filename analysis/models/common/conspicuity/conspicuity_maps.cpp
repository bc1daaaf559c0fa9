#include "analysis/models/common/conspicuity/conspicuity_maps.h"

#include <opencv2/core.hpp>
#include <tuple>

#include "analysis/models/common/conspicuity/operators.h"
#include "core/storage/images.h"

namespace gazewright::analysis {

ConspicuityMaps::ConspicuityMaps(const QImage& image, double px_per_degree) : image_px_(getImageSize(image)) {
  const ImagePlanes planes(image, px_per_degree);
  const auto [energy, orientation_contrast] = computeOrientedResponses(planes);
  const auto [low, middle, high] = computeDctBands(planes);
  const std::array<cv::Mat1f, kMapCount> responses{energy[0],
                                                   energy[1],
                                                   energy[2],
                                                   energy[3],
                                                   orientation_contrast,
                                                   computeLocalEntropy(planes),
                                                   computeLaplacianOfGaussian(planes),
                                                   computeMichelsonContrast(planes),
                                                   computeXLikeResponse(planes),
                                                   computeRadialSymmetry(planes),
                                                   computeQuasiReceptiveResponse(planes),
                                                   low,
                                                   middle,
                                                   high,
                                                   computeOpponency(planes.red_green),
                                                   computeOpponency(planes.yellow_blue)};
  grid_rows_ = planes.grey.rows;
  stack_.create(kMapCount, static_cast<int>(planes.grey.total()));
  for (int index = 0; index < kMapCount; ++index) {
    constexpr double kRoundingTolerance = 1e-6;  // A smaller range is rounding noise, and must not be amplified.
    double min_value = 0;
    double max_value = 0;
    cv::minMaxLoc(responses[index], &min_value, &max_value);
    const float scale =
        max_value - min_value > kRoundingTolerance ? static_cast<float>(1 / (max_value - min_value)) : 0;
    std::transform(responses[index][0], responses[index][0] + stack_.cols, stack_[index],
                   [scale, offset = static_cast<float>(min_value)](float value) {
                     return std::min((value - offset) * scale, 1.0F);
                   });
  }
}

SaliencyMap ConspicuityMaps::operator[](std::size_t map_index) const {
  return {stack_.row(static_cast<int>(map_index)).reshape(1, grid_rows_), image_px_};
}

SaliencyMap ConspicuityMaps::combineMaps(const MapWeights& weights) const {
  return {computeWeightedRowSum(stack_, weights).reshape(1, grid_rows_), image_px_};
}

std::shared_ptr<const ConspicuityMaps> getConspicuityMaps(const ViewedImage& image) {
  const Path& path = image.stimulus->path;
  const double px_per_degree = requirePxPerDegree(image);
  std::error_code ignored_error;  // readImage reports it.
  const std::tuple key(path, image.stimulus->hash, std::filesystem::last_write_time(path, ignored_error),
                       px_per_degree);
  thread_local std::remove_const_t<decltype(key)> cached_key;
  thread_local std::shared_ptr<const ConspicuityMaps> cached_maps;
  if (cached_maps && cached_key == key) return cached_maps;

  const QImage pixels = readImage(path);
  cached_maps = prefixErrors(path, [&] { return std::make_shared<const ConspicuityMaps>(pixels, px_per_degree); });
  cached_key = key;
  return cached_maps;
}

}  // namespace gazewright::analysis
