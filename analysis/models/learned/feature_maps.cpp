#include "analysis/models/learned/feature_maps.h"

#include <opencv2/imgproc.hpp>

#include "analysis/models/common/conspicuity/image_planes.h"
#include "core/storage/images.h"

namespace gazewright::analysis::learned {
namespace {

cv::Mat runForwardPass(GazePass& pass, const NetworkInput& input) {
  const std::span<const float> output = pass.forward(input);
  cv::Mat cells(input.colours.size() / kCellSide, CV_32FC(kOutputChannels));
  std::ranges::copy(output, cells.ptr<float>());
  return cells;
}

cv::Mat flipHorizontally(const cv::Mat& plane) {
  cv::Mat result;
  cv::flip(plane, result, 1);
  return result;
}

}  // namespace

cv::Size computeInputSize(Size image_px, double zoom) {
  constexpr double kInputPixelCount = 384 * 288;
  constexpr double kMaxAspect = 16;  // A narrower strip is stretched.
  const double aspect = std::clamp(1.0 * image_px.width / image_px.height, 1 / kMaxAspect, kMaxAspect);
  const auto compute_side = [&](double ratio) {
    return kInputSideMultiple * cvRound(zoom * std::sqrt(kInputPixelCount * ratio) / kInputSideMultiple);
  };
  return {compute_side(aspect), compute_side(1 / aspect)};
}

cv::Matx23d makePositionTransform(cv::Size grid) {
  return {2.0 / grid.width, 0, 1.0 / grid.width - 1, 0, 2.0 / grid.height, 1.0 / grid.height - 1};
}

void addBilinearCount(cv::Point2d cell, cv::Mat1f& counts) {
  const cv::Point first(cvFloor(cell.x), cvFloor(cell.y));
  for (const cv::Point neighbour : {first, first + cv::Point(1, 0), first + cv::Point(0, 1), first + cv::Point(1, 1)}) {
    if (!neighbour.inside({{}, counts.size()})) continue;
    counts(neighbour) +=
        static_cast<float>((1 - std::abs(cell.x - neighbour.x)) * (1 - std::abs(cell.y - neighbour.y)));
  }
}

FeatureMaps computeFeatureMaps(const Ensemble& ensemble, const QImage& image) {
  FeatureMaps feature_maps{.image_px = getImageSize(image)};
  const cv::Size grid = computeInputSize(feature_maps.image_px) / kCellSide;
  cv::Mat sum = cv::Mat::zeros(grid, CV_32FC(kOutputChannels));
  for (std::size_t index = 0; index < ensemble.members.size(); ++index) {
    const cv::Size size = computeInputSize(feature_maps.image_px, Ensemble::kZooms[index]);
    cv::Mat pixels;
    cv::cvtColor(resampleToBgra(image, size), pixels, cv::COLOR_BGRA2BGR);
    NetworkInput input{cv::Mat3f(pixels), makePositionTransform(size / kCellSide)};
    cv::transform(input.colours, input.colours, getOpponentColourMatrix());
    GazePass pass(ensemble.members[index], size);
    cv::Mat output_sum = runForwardPass(pass, input);
    output_sum += flipHorizontally(
        runForwardPass(pass, {flipHorizontally(input.colours), cv::Matx22d(-1, 0, 0, 1) * input.position_from_cell}));
    cv::resize(output_sum, output_sum, grid, 0, 0, cv::INTER_CUBIC);
    cv::scaleAdd(output_sum, 0.5 / ensemble.members.size(), sum, sum);
  }
  for (int channel = 0; channel < kOutputChannels; ++channel) {
    cv::extractChannel(sum, feature_maps.channels[channel], channel);
  }
  return feature_maps;
}

SaliencyMap toDensityMap(const cv::Mat1f& log_density, Size image_px) {
  SaliencyMap density{{}, image_px};
  cv::resize(log_density, density.cells, log_density.size() * 2, 0, 0, cv::INTER_CUBIC);
  double max_value = 0;
  cv::minMaxLoc(density.cells, nullptr, &max_value);
  constexpr double kMinLogDensity = -20;  // Keeps the density positive everywhere.
  cv::exp(cv::max(density.cells - max_value, kMinLogDensity), density.cells);
  return density;
}

}  // namespace gazewright::analysis::learned
