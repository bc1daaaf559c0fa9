#include "tracker/cameras/image_measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/base/descriptive_statistics.h"

namespace gazewright::tracker {
namespace {

double sampleGreyLevel(const GreyImage& image, Point position_px) {
  cv::Mat_<float> patch;
  cv::getRectSubPix(image, {1, 1}, {static_cast<float>(position_px.x), static_cast<float>(position_px.y)}, patch,
                    CV_32F);
  return patch(0, 0);
}

}  // namespace

double measureBrightness(const GreyImage& image, const std::optional<Ellipse>& pupil) {
  constexpr double kQuantile = 0.9;
  constexpr double kHalfWidthInPupils = 3;  // About the half width of the eye opening.
  cv::Rect region({}, image.size());
  if (pupil) {
    const int half_width_px = cvRound(kHalfWidthInPupils * pupil->major);
    const cv::Rect eye_region =
        region & cv::Rect(cvRound(pupil->centre.x) - half_width_px, cvRound(pupil->centre.y) - half_width_px / 2,
                          2 * half_width_px, half_width_px);
    if (!eye_region.empty()) region = eye_region;
  }
  std::array<int, 256> histogram{};
  for (int y = region.y; y < region.br().y; ++y) {
    for (const uchar level : std::span(image[y] + region.x, region.width)) ++histogram[level];
  }
  int level = 0;
  for (int count = histogram[0]; count < kQuantile * region.area();) count += histogram[++level];
  return level;
}

std::optional<double> measureSharpness(const GreyImage& image, const Ellipse& pupil) {
  constexpr int kProfileCount = 32;
  constexpr int kHalfLengthPx = 6;
  constexpr double kMinContrast = 8;
  if (!(pupil.minor > 0)) return std::nullopt;
  std::vector<double> fractions;
  for (int index = 0; index < kProfileCount; ++index) {
    const Point edge_px = pupil.getBoundaryPoint(2 * std::numbers::pi * index / kProfileCount);
    const Point direction = (edge_px - pupil.centre) / distance(edge_px, pupil.centre);
    std::array<double, 2 * kHalfLengthPx + 1> profile{};
    double steepest_rise = 0;
    for (int step = 0; step < std::ssize(profile); ++step) {
      profile[step] = sampleGreyLevel(image, edge_px + direction * (step - kHalfLengthPx));
      if (step >= 2) steepest_rise = std::max(steepest_rise, profile[step] - profile[step - 2]);
    }
    if (const double contrast = profile.back() - profile.front(); contrast >= kMinContrast)
      fractions.push_back(std::min(steepest_rise / contrast, 1.0));
  }
  if (std::ssize(fractions) < kProfileCount / 4) return std::nullopt;
  return computeMedian(std::move(fractions));
}

}  // namespace gazewright::tracker
