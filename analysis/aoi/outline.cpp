#include "analysis/aoi/outline.h"

#include <opencv2/imgproc.hpp>

namespace gazewright::analysis {

std::vector<Polygon> computeOutline(const Region& region, Size image_px) {
  const auto* mask = std::get_if<PixelMask>(&region);
  if (!mask) return toPolygons(region);
  std::vector<cv::Rect> runs;
  cv::Rect bounding_box;
  for (const PixelMask::Run& run : mask->runs) {
    const cv::Rect visible = cv::Rect(run.x, run.y, run.length, 1) & cv::Rect(0, 0, image_px.width, image_px.height);
    if (!visible.empty()) bounding_box |= runs.emplace_back(visible);
  }
  if (runs.empty()) return {};
  cv::Mat1b pixels(bounding_box.size(), 0);
  for (const cv::Rect& run : runs) std::fill_n(&pixels(run.tl() - bounding_box.tl()), run.width, 1);
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(pixels, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, bounding_box.tl());
  std::vector<Polygon> outlines;
  std::vector<cv::Point> corners;
  for (const auto& contour : contours) {
    cv::approxPolyDP(contour, corners, 0.8, true);
    Polygon& outline = outlines.emplace_back();
    for (const cv::Point corner : corners) outline.vertices.push_back({1.0 * corner.x, 1.0 * corner.y});
  }
  return outlines;
}

}  // namespace gazewright::analysis
