#pragma once

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace gazewright::experiment {

// Returns the outer contour with the largest area among the non-zero regions of `mask`; empty if there is none.
[[nodiscard]] inline std::vector<cv::Point> findLargestContour(const cv::Mat& mask) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  if (contours.empty()) return {};
  return std::ranges::max(contours, {}, [](const auto& contour) { return cv::contourArea(contour); });
}

}  // namespace gazewright::experiment
