#include "analysis/models/com/cortical_map.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "analysis/models/com/retina.h"
#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis::com {
namespace {

constexpr int kCometMaskCount = 4;
constexpr int kLayerCount = kLayerNames.size();

// Returns a one-hot vector over {red, orange, green, shine}, or zeros if `rgb` is in no class.
cv::Vec4f classifyColour(const cv::Vec3b& rgb) {
  const cv::Vec2f chroma = computeChroma(rgb);
  const float saturation = std::sqrt(chroma.dot(chroma));
  if (saturation < 0.12F) return {0, 0, 0, computeIntensity(rgb) > 0.8F ? 1.0F : 0.0F};
  const float hue_deg = cv::fastAtan2(chroma[1], chroma[0]);
  if (hue_deg >= 75 && hue_deg < 170) return {0, 0, 1, 0};
  if (saturation < 0.25F) return {};  // Skin and wood.
  if (hue_deg >= 335 || hue_deg < 15) return {1, 0, 0, 0};
  return {0, hue_deg < 50 ? 1.0F : 0.0F, 0, 0};
}

}  // namespace

cv::Mat1f makeCometMask(int quarter_turns) {
  cv::Mat1f mask(7, 7, 0.0F);
  mask(cv::Rect(3, 0, 1, 3)) = 1.0F / 3;
  mask(cv::Rect(0, 4, 7, 3)) = -1.0F / 21;
  for (int rotation_index = 0; rotation_index < quarter_turns; ++rotation_index)
    cv::rotate(mask.clone(), mask, cv::ROTATE_90_CLOCKWISE);
  return mask;
}

Layers computeFeatureLayers(const cv::Mat3b& rgb, const cv::Mat1b& foreground) {
  constexpr int kWidth = 100;
  constexpr int kMaxRows = 400;
  constexpr float kRoundingError = 1e-4F;
  const cv::Size size(kWidth, std::clamp(cvRound(1.0 * kWidth * rgb.rows / rgb.cols), 1, kMaxRows));
  cv::Mat3b downscaled;
  cv::resize(rgb, downscaled, size, 0, 0, cv::INTER_AREA);

  Layers layers;
  const cv::Mat1f intensity = computeIntensityPlane(downscaled);
  for (int direction_index = 0; direction_index < kCometMaskCount; ++direction_index) {
    cv::filter2D(intensity, layers[direction_index], CV_32F, makeCometMask(direction_index), {-1, -1}, 0,
                 cv::BORDER_REPLICATE);
    cv::threshold(layers[direction_index], layers[direction_index], kRoundingError, 0, cv::THRESH_TOZERO);
  }
  cv::Mat4f colours(size);
  std::transform(downscaled.begin(), downscaled.end(), colours.begin(), classifyColour);
  cv::split(colours, &layers[kCometMaskCount]);

  cv::Mat1b foreground_coverage(size, 255);
  if (!foreground.empty()) cv::resize(foreground, foreground_coverage, size, 0, 0, cv::INTER_AREA);
  for (cv::Mat1f& layer : layers) {
    cv::GaussianBlur(layer, layer, {3, 3}, 0);
    layer.setTo(0, foreground_coverage < 64);
  }
  return layers;
}

cv::Mat1f makeTeacherMap(cv::Size size, Point peak) {
  cv::Mat1f map(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) map(y, x) = 1 + distance(Point(x, y), peak);
  }
  cv::log(map, map);
  return 1 - map / std::log1p(std::hypot(size.width, size.height));
}

LayerWeights fitLayerWeights(const Layers& layers, const cv::Mat1f& teacher) {
  constexpr double kRidge = 1e-7;  // Splits a weight evenly between identical layers.
  Eigen::Matrix<double, kLayerCount, kLayerCount> gram_matrix;
  Eigen::Matrix<double, kLayerCount, 1> projections;
  for (int i = 0; i < kLayerCount; ++i) {
    projections(i) = layers[i].dot(teacher);
    for (int j = 0; j <= i; ++j) gram_matrix(i, j) = gram_matrix(j, i) = layers[i].dot(layers[j]);
    gram_matrix(i, i) = gram_matrix(i, i) > 0 ? gram_matrix(i, i) * (1 + kRidge) : 1;
  }
  LayerWeights weights{};
  decltype(projections)::Map(weights.data()) = gram_matrix.ldlt().solve(projections);
  return weights;
}

cv::Mat1f computeCorticalMap(const Layers& layers, const LayerWeights& weights) {
  cv::Mat1f map(layers[0].size(), 0.0F);
  for (int i = 0; i < kLayerCount; ++i) cv::scaleAdd(layers[i], weights[i], map, map);
  double max_value = 0;
  cv::minMaxLoc(map, nullptr, &max_value);
  if (max_value > 0) map /= max_value;
  return map;
}

std::vector<cv::Point> findPeaks(const cv::Mat1f& map) {
  constexpr double kNoiseThreshold = 0.03;
  double min_value = 0;
  cv::minMaxLoc(map, &min_value);
  return findLocalMaxima(map, std::max(min_value, 0.0) + kNoiseThreshold);
}

}  // namespace gazewright::analysis::com
