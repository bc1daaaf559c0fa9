#include "analysis/models/com/segmentation.h"

#include <opencv2/imgproc.hpp>

#include "analysis/models/com/retina.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis::com {
namespace {

struct Background {
  cv::Vec2f chroma;
  float intensity = 0;
};

// Estimates the modal chroma: the maximum of a histogram, refined by the mean of the pixels near it.
Background estimateBackground(const cv::Mat3b& rgb) {
  constexpr int kBinCount = 64;
  constexpr float kBinsPerUnit = 31;
  constexpr int kStride = 4;
  const auto for_each_sample = [&](auto visit) {
    for (int y = 0; y < rgb.rows; y += kStride) {
      for (int x = 0; x < rgb.cols; x += kStride) visit(rgb(y, x), computeChroma(rgb(y, x)));
    }
  };
  cv::Mat1f counts(kBinCount, kBinCount, 0.0F);
  for_each_sample([&](const cv::Vec3b&, const cv::Vec2f& chroma) {
    ++counts(cvRound(chroma[1] * kBinsPerUnit) + kBinCount / 2, cvRound(chroma[0] * kBinsPerUnit) + kBinCount / 2);
  });
  cv::GaussianBlur(counts, counts, {3, 3}, 0);
  cv::Point mode_bin;
  cv::minMaxLoc(counts, nullptr, nullptr, nullptr, &mode_bin);
  const cv::Vec2f mode = cv::Vec2f(mode_bin.x - kBinCount / 2.0F, mode_bin.y - kBinCount / 2.0F) / kBinsPerUnit;
  Background sum;
  float count = 0;
  for_each_sample([&](const cv::Vec3b& pixel, const cv::Vec2f& chroma) {
    if (cv::norm(chroma - mode) > 2.2 / kBinsPerUnit) return;
    sum.chroma += chroma;
    sum.intensity += computeIntensity(pixel);
    ++count;
  });
  return {sum.chroma / count, sum.intensity / count};
}

// Returns the 0.6 quantile of `plane`, which measures background texture if objects cover less than a third of the
// image.
double estimateTextureLevel(const cv::Mat1f& plane) {
  constexpr int kStride = 7;
  std::vector<double> values;
  for (std::size_t i = 0; i < plane.total(); i += kStride) values.push_back(plane(static_cast<int>(i)));
  return computeQuantile(std::move(values), 0.6);
}

// Returns 255 where a pixel's difference from `background` exceeds the texture level.
cv::Mat1b computeForegroundMask(const cv::Mat3b& rgb, const Background& background,
                                const cv::Mat1f& relative_intensity) {
  cv::Mat1f chroma_distance(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) {
      const cv::Vec2f chroma_offset = computeChroma(rgb(y, x)) - background.chroma;
      chroma_distance(y, x) = std::sqrt(chroma_offset.dot(chroma_offset));
    }
  }
  // The cap handles images without a uniform background. Shadows get a higher threshold, because skylight tints them.
  const double colour_texture = std::min(estimateTextureLevel(chroma_distance), 0.03);
  const cv::Mat1f chroma_threshold = cv::max(1 - relative_intensity, 0) * 0.3 + (0.012 + 3 * colour_texture);
  cv::Mat1b foreground = (chroma_distance > chroma_threshold) | (relative_intensity > 1.35);
  // The background between two shadows is also a bright ridge, but has exactly the background's chroma.
  const cv::Mat1b ridge_candidates = (chroma_distance > 1.5 * colour_texture) | (relative_intensity > 1.15);
  for (const cv::Size line : {cv::Size(5, 1), cv::Size(1, 5)}) {  // Separately, as wood grain is anisotropic.
    cv::Mat1f ridges;
    cv::morphologyEx(relative_intensity, ridges, cv::MORPH_TOPHAT, cv::Mat1b(line, 1));
    foreground |= ridge_candidates & (ridges > 0.04 + 7 * estimateTextureLevel(ridges));
  }
  // Sharp edges distinguish dark grey objects from shadows, which are sharp only next to the object that casts them.
  cv::Mat1f gradient;
  cv::Mat1b near_foreground;
  // Closing removes the seams between planks.
  cv::morphologyEx(relative_intensity, gradient, cv::MORPH_CLOSE, cv::Mat1b(3, 3, 1));
  cv::morphologyEx(gradient, gradient, cv::MORPH_GRADIENT, cv::Mat1b(3, 3, 1));
  cv::dilate(foreground, near_foreground, cv::Mat1b(21, 21, 1));
  return foreground | ((gradient > 0.2) & ~near_foreground);
}

std::vector<std::vector<cv::Point>> findOutlines(const cv::Mat1b& mask) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  return outlines;
}

// Merges nearby components that are much smaller than a typical object in both area and length.
void joinFragments(cv::Mat1b& foreground, double window_px) {
  constexpr double kMinAreaPx = 60;
  const int gap_px = 2 * cvRound(0.11 * window_px) + 1;
  auto fragments = findOutlines(foreground);
  std::erase_if(fragments, [&](const auto& outline) {
    const double area_px = cv::contourArea(outline);
    const cv::Rect bounds = cv::boundingRect(outline);
    return area_px < kMinAreaPx || area_px > 0.055 * square(window_px) ||
           std::max(bounds.width, bounds.height) > 0.6 * window_px;
  });
  if (fragments.size() < 2) return;
  cv::Mat1b joined(foreground.size(), 0);
  cv::fillPoly(joined, fragments, 255);
  cv::morphologyEx(joined, joined, cv::MORPH_CLOSE, cv::Mat1b(gap_px, gap_px, 1), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  foreground |= joined;
}

}  // namespace

Segmentation::Segmentation(const cv::Mat3b& rgb, double window_px) : labels_(rgb.size(), 0) {
  constexpr double kMinAreaPx = 150;
  const Background background = estimateBackground(rgb);
  const cv::Mat1f relative_intensity = computeIntensityPlane(rgb) / std::max(background.intensity, 0.2F);
  cv::Mat1b foreground = computeForegroundMask(rgb, background, relative_intensity);
  // The kernel is tall: upright objects fragment vertically, whereas distinct objects are adjacent horizontally.
  cv::morphologyEx(foreground, foreground, cv::MORPH_CLOSE, cv::getStructuringElement(cv::MORPH_ELLIPSE, {3, 7}));
  joinFragments(foreground, window_px);
  for (const auto& outline : findOutlines(foreground)) {
    const cv::Moments moments = cv::moments(outline);
    if (moments.m00 < kMinAreaPx) continue;
    const int label = static_cast<int>(clusters_.size()) + 1;
    clusters_.push_back({label, cv::boundingRect(outline), Point{moments.m10, moments.m01} / moments.m00, moments.m00});
    cv::fillPoly(labels_, outline, label);
  }
  background_fraction_ =
      cv::countNonZero((labels_ == 0) & (relative_intensity > 0.75)) / static_cast<double>(rgb.total());
}

std::optional<Cluster> Segmentation::findNearestCluster(Point point_px, int radius_px) const {
  const cv::Point centre = findNearestPixel(point_px, getPlaneSize(labels_));
  int label = 0;
  int min_squared_distance = radius_px * radius_px + 1;
  for (int y = std::max(0, centre.y - radius_px); y <= std::min(labels_.rows - 1, centre.y + radius_px); ++y) {
    for (int x = std::max(0, centre.x - radius_px); x <= std::min(labels_.cols - 1, centre.x + radius_px); ++x) {
      const cv::Point offset = cv::Point(x, y) - centre;
      if (labels_(y, x) == 0 || offset.dot(offset) >= min_squared_distance) continue;
      min_squared_distance = offset.dot(offset);
      label = labels_(y, x);
    }
  }
  return label == 0 ? std::nullopt : std::optional(clusters_[label - 1]);
}

}  // namespace gazewright::analysis::com
