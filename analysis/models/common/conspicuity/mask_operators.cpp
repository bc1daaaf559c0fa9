#include <opencv2/imgproc.hpp>

#include "analysis/models/common/conspicuity/operators.h"

namespace gazewright::analysis {
namespace {

// Pools the absolute response, so both contrast polarities count equally.
cv::Mat1f computePooledResponse(const cv::Mat1f& cells, const cv::Mat1f& mask) {
  cv::Mat1f response;
  cv::filter2D(cells, response, CV_32F, mask, {-1, -1}, 0, cv::BORDER_REFLECT);
  return poolCells(cv::abs(response));
}

}  // namespace

cv::Mat1f computeLaplacianOfGaussian(const ImagePlanes& planes) {
  constexpr double kSdDeg = 0.3;  // The mask is then 2 degrees across.
  const cv::Mat1f laplacian = (cv::Mat1f(3, 3) << 1, 4, 1, 4, -20, 4, 1, 4, 1) / 6;
  return computePooledResponse(blurCells(planes.luminance, kSdDeg), laplacian);
}

cv::Mat1f computeMichelsonContrast(const ImagePlanes& planes) {
  // Stray light, in grey levels. Without it, noise in a black region has full contrast.
  constexpr float kVeilingLuminance = 25;
  const cv::Mat window = cv::getStructuringElement(cv::MORPH_RECT, {5, 5});
  cv::Mat1b local_max;
  cv::Mat1b local_min;
  cv::dilate(planes.grey, local_max, window);
  cv::erode(planes.grey, local_min, window);
  cv::Mat1f contrast(local_max.size());
  std::transform(local_max.datastart, local_max.dataend, local_min.datastart, contrast[0],
                 [](float high, float low) { return (high - low) / (high + low + kVeilingLuminance); });
  return poolCells(contrast);
}

cv::Mat1f computeXLikeResponse(const ImagePlanes& planes) {
  constexpr int kSide = 7;
  constexpr int kDiagonalCellCount = 2 * kSide - 1;
  cv::Mat1f mask(kSide, kSide, -1.0F / (kSide * kSide - kDiagonalCellCount));
  for (int i = 0; i < kSide; ++i) mask(i, i) = mask(i, kSide - 1 - i) = 1.0F / kDiagonalCellCount;
  return computePooledResponse(planes.luminance, mask);
}

cv::Mat1f computeQuasiReceptiveResponse(const ImagePlanes& planes) {
  return poolCells(cv::abs(blurCells(planes.luminance, 0.3) - blurCells(planes.luminance, 1)), 0.35);
}

cv::Mat1f computeOpponency(const cv::Mat1f& plane) {
  return poolCells(cv::abs(plane - blurCells(plane, kSurroundSdDeg)));
}

}  // namespace gazewright::analysis
