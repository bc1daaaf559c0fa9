#include "experiment/stimuli/breakfast/render/shadows.h"

#include <opencv2/imgproc.hpp>

#include "experiment/stimuli/breakfast/render/raster.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr float kCellsPerCm = 4;
// Shadows fade to zero across this margin of the map.
constexpr float kFadeMarginCm = 3;
// Each height band is blurred separately.
constexpr std::array kBandHeightsCm{0.0F, 1.5F, 5.0F, 16.0F};

// Three box filters approximate a Gaussian, take constant time at any width, and have a support of three sigma.
void blurImage(cv::Mat& image, float sigma_cm) {
  const int width = 2 * static_cast<int>(sigma_cm * kCellsPerCm) + 1;
  if (width == 1) cv::GaussianBlur(image, image, {3, 3}, sigma_cm * kCellsPerCm);
  for (int pass = 0; pass < 3 && width > 1; ++pass) cv::blur(image, image, {width, width});
}

}  // namespace

ShadowMap::ShadowMap(std::span<const PosedPart> posed_parts, Vec3 to_light, float softness_cm)
    : shear_(to_light.toVector2D() / to_light.z()) {
  Bounds bounds;
  for (const PosedPart& posed_part : posed_parts) {
    for (const Vec3 position : posed_part.mesh.vertices) {
      const Vec2 table_position = position.toVector2D() - shear_ * position.z();
      const Vec2 margin = Vec2(1, 1) * (kFadeMarginCm + 0.25F * position.z());
      bounds.includePoint(table_position - margin);
      bounds.includePoint(table_position + margin);
    }
  }
  origin_cm_ = bounds.min_corner;
  const Vec2 cells = (bounds.max_corner - bounds.min_corner) * kCellsPerCm;
  const cv::Size size(cvCeil(cells.x()), cvCeil(cells.y()));
  min_heights_ = cv::Mat1f(size, kBandHeightsCm.back());
  opacity_ = cv::Mat1f(size, 0.0F);
  moments_ = cv::Mat2f(size, cv::Vec2f());
  // Glass transmits overhead light to its base, regardless of the number of faces crossed.
  const float max_glass_opacity = mix(0.9F, 0.3F, smoothstep(0.85F, 1, to_light.z()));
  for (const PosedPart& posed_part : posed_parts) {
    const auto project_vertex = [&](int index) {
      return Vec3(computeCell(posed_part.mesh.vertices[index]), posed_part.mesh.vertices[index].z());
    };
    for (const auto& [a, b, c] : posed_part.mesh.triangles) {
      const bool is_glass = posed_part.part->is_glass;
      const float blocked_fraction =
          is_glass ? 0.13F + 0.6F * smoothstep(0.55F, 0, std::abs(dot(posed_part.normals[a], to_light))) : 1;
      RasterTriangle(project_vertex(a), project_vertex(b), project_vertex(c))
          .forEachCell([&](int x, int y, float height) {
            min_heights_(y, x) = std::min(min_heights_(y, x), height);
            opacity_(y, x) = mix(opacity_(y, x), is_glass ? max_glass_opacity : 1, blocked_fraction);
            if (!is_glass && height > moments_(y, x)[0]) moments_(y, x) = {height, height * height};
          });
    }
  }
  blurImage(moments_, softness_cm);
  // Smooth the heights: a step in height causes a step in blur, which appears as a light line inside the shadow.
  cv::Mat1f weights = opacity_.clone();
  cv::Mat1f heights = min_heights_.mul(weights);
  for (cv::Mat1f* sums : {&heights, &weights}) cv::blur(*sums, *sums, {7, 7});
  min_heights_ = cv::min(min_heights_, heights / (weights + 1e-6));
}

Vec2 ShadowMap::computeCell(Vec3 position) const {
  return (position.toVector2D() - shear_ * position.z() - origin_cm_) * kCellsPerCm;
}

// Variance shadow mapping: Chebyshev's bound on the fraction of the neighbourhood that is no higher than `position`.
float ShadowMap::computeVisibility(Vec3 position) const {
  const Vec2 cell = computeCell(position);
  const int x = std::clamp(static_cast<int>(cell.x()), 0, moments_.cols - 2);
  const int y = std::clamp(static_cast<int>(cell.y()), 0, moments_.rows - 2);
  const auto get_moments = [&](int row, int column) {
    return Vec2(moments_(row, column)[0], moments_(row, column)[1]);
  };
  const auto interpolate_row = [&](int row) { return mix(get_moments(row, x), get_moments(row, x + 1), cell.x() - x); };
  const Vec2 moments = mix(interpolate_row(y), interpolate_row(y + 1), cell.y() - y);
  const float depth = std::max(moments.x() - position.z(), 0.0F);
  const float variance = std::max(moments.y() - moments.x() * moments.x(), 0.02F);
  return variance / (variance + depth * depth);
}

cv::Rect ShadowMap::computeBoundsPx(float px_per_cm) const {
  const Vec2 near = projectToImage(Vec3(origin_cm_, 0)) * px_per_cm;
  const Vec2 far =
      projectToImage(Vec3(origin_cm_ + Vec2(min_heights_.cols, min_heights_.rows) / kCellsPerCm, 0)) * px_per_cm;
  return {cv::Point(cvFloor(near.x()), cvFloor(far.y())), cv::Point(cvCeil(far.x()), cvCeil(near.y()))};
}

cv::Mat1f ShadowMap::computeTableOcclusion(float contact_blur_cm, float blur_per_height, cv::Rect area_px,
                                           float px_per_cm) const {
  cv::Mat1f occlusion(min_heights_.size(), 0.0F);
  cv::Mat1f layer(min_heights_.size());
  for (std::size_t band = 0; band < kBandHeightsCm.size(); ++band) {
    const float height = kBandHeightsCm[band];
    const float below = band == 0 ? -1 : kBandHeightsCm[band - 1];
    const float above = band + 1 == kBandHeightsCm.size() ? height + 1 : kBandHeightsCm[band + 1];
    const float rise = 1 / (height - below);
    const float fall = 1 / (above - height);
    for (int y = 0; y < layer.rows; ++y) {
      for (int x = 0; x < layer.cols; ++x) {
        const float z = min_heights_(y, x);
        layer(y, x) = opacity_(y, x) * saturate(std::min((z - below) * rise, (above - z) * fall));
      }
    }
    blurImage(layer, contact_blur_cm + blur_per_height * height);
    // Contact shadows are darker than the blur alone would make them.
    occlusion += layer * (band == 0 ? 1.6 : 1);
  }
  for (int y = 0; y < occlusion.rows; ++y) {
    for (int x = 0; x < occlusion.cols; ++x)
      occlusion(y, x) *=
          smoothstep(0, kFadeMarginCm * kCellsPerCm, std::min({x, y, occlusion.cols - 1 - x, occlusion.rows - 1 - y}));
  }
  const float step_x = kCellsPerCm / px_per_cm;
  const float step_y = -step_x / kToCamera.z();
  const cv::Matx23f cell_from_px(step_x, 0, area_px.x * step_x - origin_cm_.x() * kCellsPerCm, 0, step_y,
                                 area_px.y * step_y - origin_cm_.y() * kCellsPerCm);
  cv::Mat1f image;
  cv::warpAffine(occlusion, image, cell_from_px, area_px.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return image;
}

}  // namespace gazewright::experiment::breakfast
