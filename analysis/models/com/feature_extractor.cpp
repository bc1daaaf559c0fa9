#include "analysis/models/com/feature_extractor.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/nn/matrix_product.h"

namespace gazewright::analysis::com {
namespace {

constexpr int kEdgeWindowSide = 50;
constexpr int kEdgeGridSide = 16;
constexpr int kObjectWindowSide = 70;
constexpr int kMaskSide = 7;
constexpr int kResponseSide = kObjectWindowSide - kMaskSide + 1;
constexpr int kEdgeDirectionCount = 4;
// First order, second order and hue per direction; the rest is padding.
constexpr int kChannelCount = nn::roundUpToChannelBlock(3 * kEdgeDirectionCount);
constexpr int kCellCount = 1 + 4 + 9;
constexpr double kRecentringSideRatio = 1.25;

// Returns a matrix with a row per mask pixel and a column per mask.
nn::Floats makeGaborBank() {
  constexpr double kSigmaPx = 1.3;
  constexpr double kWavelengthPx = 5;
  nn::Floats bank(kMaskSide * kMaskSide * kChannelCount);
  for (int index = 0; index < 2 * kEdgeDirectionCount; ++index) {
    const double phase = index < kEdgeDirectionCount ? std::numbers::pi / 2 : 0;
    cv::Mat1f mask =
        cv::getGaborKernel({kMaskSide, kMaskSide}, kSigmaPx, toRadians(45.0 * index), kWavelengthPx, 1, phase, CV_32F);
    mask -= cv::mean(mask);
    mask /= cv::norm(mask, cv::NORM_L1) / 2;
    for (int tap = 0; tap < kMaskSide * kMaskSide; ++tap) bank[tap * kChannelCount + index] = mask(tap);
  }
  return bank;
}

// Applies the Gabor masks on an evenly spaced `grid_side` x `grid_side` grid in a square window.
class GaborGrid {
 public:
  GaborGrid(int window, int grid_side) : out_rows_(nn::makeStridedOffsets(grid_side * grid_side, kChannelCount)) {
    const auto get_offset = [&](int grid_index) {
      return cvRound(1.0 * grid_index * (window - kMaskSide) / (grid_side - 1));
    };
    for (int i = 0; i < grid_side * grid_side; ++i)
      corners_.push_back(get_offset(i / grid_side) * window + get_offset(i % grid_side));
    for (int i = 0; i < kMaskSide * kMaskSide; ++i) taps_.push_back(i / kMaskSide * window + i % kMaskSide);
  }

  // Returns a row of kChannelCount responses per grid position.
  [[nodiscard]] cv::Mat1f computeResponses(const cv::Mat1f& window) const {
    cv::Mat1f responses(static_cast<int>(corners_.size()), kChannelCount);
    nn::multiplyMatrices({window[0], corners_, taps_, bank_.data(), kChannelCount, responses[0], out_rows_.data()});
    return responses;
  }

 private:
  nn::Floats bank_ = makeGaborBank();
  std::vector<int> corners_;
  std::vector<int> taps_;
  std::vector<int> out_rows_;
};

// Returns a row per cell of the three grids, with the cell's Gaussian weight at each response position.
cv::Mat1f makeCellGaussians() {
  cv::Mat1f cells;
  for (const int grid : {1, 2, 3}) {
    const double pitch = 1.0 * kResponseSide / grid;
    for (int cell = 0; cell < grid * grid; ++cell) {
      const std::div_t cell_position = std::div(cell, grid);
      const Point centre = Point{cell_position.rem + 0.5, cell_position.quot + 0.5} * pitch - Point{0.5, 0.5};
      cv::Mat1f weights(kResponseSide, kResponseSide);
      for (int y = 0; y < kResponseSide; ++y) {
        for (int x = 0; x < kResponseSide; ++x) {
          weights(y, x) = std::exp(-squaredNorm(Point(x, y) - centre) / (2 * square(0.3 * pitch))) + 1e-9;
        }
      }
      cells.push_back(cv::Mat(weights.reshape(1, 1) / cv::sum(weights)[0]));
    }
  }
  return cells;
}

cv::Mat3b resizeImage(const cv::Mat3b& rgb, double scale) {
  cv::Mat3b out;
  const cv::Size size(std::max(1, cvRound(rgb.cols * scale)), std::max(1, cvRound(rgb.rows * scale)));
  cv::resize(rgb, out, size, 0, 0, cv::INTER_AREA);
  return out;
}

// Returns a square window of `window_side` pixels that covers `side_px` retina pixels. `plane` may have any resolution,
// but must cover the same field as the retina.
cv::Mat extractWindow(const cv::Mat& plane, Size retina_size, const WindowPose& pose, double side_px, int window_side) {
  const auto to_plane_position = [&](Point pixel) {
    Point offset = (pixel - Size{window_side, window_side}.getCentre()) * (side_px * pose.zoom / window_side);
    if (pose.is_mirrored) offset.x = -offset.x;
    return rescalePoint(pose.centre_px + rotatePoint(offset, makeUnitVector(pose.rotation_rad)), retina_size,
                        getPlaneSize(plane));
  };
  const Point origin = to_plane_position({0, 0});
  const Point x_step = to_plane_position({1, 0}) - origin;
  const Point y_step = to_plane_position({0, 1}) - origin;
  const bool is_label_plane = plane.depth() == CV_32S;
  cv::Mat window;
  cv::warpAffine(plane, window, cv::Matx23d(x_step.x, y_step.x, origin.x, x_step.y, y_step.y, origin.y),
                 {window_side, window_side},
                 cv::WARP_INVERSE_MAP | (is_label_plane ? cv::INTER_NEAREST : cv::INTER_LINEAR),
                 is_label_plane ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
  return window;
}

}  // namespace

Point WindowPose::toWindowOffset(Point offset_px) const {
  const Point offset = rotatePointInverse(offset_px, makeUnitVector(rotation_rad)) / zoom;
  return {is_mirrored ? -offset.x : offset.x, offset.y};
}

FeatureExtractor::FeatureExtractor(const cv::Mat3b& rgb, double side_px)
    : side_px_(side_px), segmentation_(rgb, side_px) {
  const cv::Mat3b fine = resizeImage(rgb, kObjectWindowSide / side_px);
  grey_ = computeIntensityPlane(resizeImage(fine, kEdgeWindowSide / (kObjectWindowSide * kRecentringSideRatio)));
  colour_.create(fine.size());
  std::transform(fine[0], fine[0] + fine.total(), colour_[0], [](const cv::Vec3b& pixel) {
    const cv::Vec2f chroma = computeChroma(pixel);
    return cv::Vec3f(computeIntensity(pixel), chroma[0], chroma[1]);
  });
}

double FeatureExtractor::getRecentringSidePx() const { return kRecentringSideRatio * side_px_; }

ObjectRegion FeatureExtractor::findRegionAt(Point point_px) const {
  constexpr double kSearchRadiusRatio = 0.15;
  constexpr double kMaxClusterRatio = 2;
  const auto cluster = segmentation_.findNearestCluster(point_px, cvRound(kSearchRadiusRatio * side_px_));
  if (!cluster || std::max(cluster->bounds.width, cluster->bounds.height) > kMaxClusterRatio * side_px_)
    return {point_px};
  return {cluster->centroid_px, cluster};
}

EdgeFeatures FeatureExtractor::computeEdgeFeatures(const WindowPose& pose) const {
  constexpr float kContrastOffset = 0.02F;
  static const GaborGrid grid(kEdgeWindowSide, kEdgeGridSide);
  const cv::Mat1f responses = grid.computeResponses(
      extractWindow(grey_, getPlaneSize(segmentation_.getLabels()), pose, getRecentringSidePx(), kEdgeWindowSide));
  EdgeFeatures features;
  for (int i = 0; i < std::ssize(features); ++i)
    features[i] = std::abs(responses(i / 2, i % 2 * kEdgeDirectionCount / 2));
  const float contrast = std::reduce(features.begin(), features.end()) / features.size() + kContrastOffset;
  for (float& feature : features) feature = std::sqrt(feature / contrast);
  return features;
}

ObjectFeatures FeatureExtractor::computeObjectFeatures(const WindowPose& pose,
                                                       const std::optional<Cluster>& cluster) const {
  static const GaborGrid grid(kObjectWindowSide, kResponseSide);
  static const cv::Mat1f cells = makeCellGaussians();
  static const std::vector<int> cell_rows = nn::makeStridedOffsets(kCellCount, cells.cols);
  static const std::vector<int> cell_columns = nn::makeStridedOffsets(cells.cols, 1);
  static const std::vector<int> pooled_rows = nn::makeStridedOffsets(kCellCount, kChannelCount);

  const Size retina_size = getPlaneSize(segmentation_.getLabels());
  const cv::Mat3f window = extractWindow(colour_, retina_size, pose, side_px_, kObjectWindowSide);
  cv::Mat1b cluster_mask(window.size(), 255);
  if (cluster)
    cluster_mask =
        extractWindow(segmentation_.getLabels(), retina_size, pose, side_px_, kObjectWindowSide) == cluster->label;
  cv::Mat1b dilated_mask;
  cv::dilate(cluster_mask, dilated_mask, {});
  cv::Mat1f intensity;
  cv::extractChannel(window, intensity, 0);

  cv::Mat1f responses = grid.computeResponses(intensity);
  for (int i = 0; i < responses.rows; ++i) {
    const cv::Point pixel(i % kResponseSide + kMaskSide / 2, i / kResponseSide + kMaskSide / 2);
    float* row = responses[i];
    const float mask_factor = dilated_mask(pixel) != 0 ? 1 : 0;
    for (int c = 0; c < 2 * kEdgeDirectionCount; ++c) row[c] = mask_factor * std::abs(row[c]);
    if (cluster_mask(pixel) == 0) continue;
    const cv::Vec3f& colour = window(pixel);
    const std::array<float, kEdgeDirectionCount> hues{colour[1], colour[2], -colour[1], -colour[2]};
    for (int c = 0; c < kEdgeDirectionCount; ++c) row[2 * kEdgeDirectionCount + c] = std::max(hues[c], 0.0F);
  }
  std::array<float, kCellCount * kChannelCount> pooled{};
  nn::multiplyMatrices(
      {cells[0], cell_rows, cell_columns, responses[0], kChannelCount, pooled.data(), pooled_rows.data()});
  // Keeps the square root from amplifying noise in nearly empty cells.
  constexpr float kEpsilon = 2e-4F;
  ObjectFeatures features;
  for (int i = 0; i < std::ssize(features); ++i) {
    features[i] = std::sqrt(pooled[i % kCellCount * kChannelCount + i / kCellCount] + kEpsilon);
  }
  return features;
}

}  // namespace gazewright::analysis::com
