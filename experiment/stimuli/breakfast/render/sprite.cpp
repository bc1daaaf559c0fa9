#include "experiment/stimuli/breakfast/render/sprite.h"

#include <opencv2/imgproc.hpp>

#include "experiment/stimuli/breakfast/render/sample_grid.h"

namespace gazewright::experiment::breakfast {
namespace {

std::vector<PosedPart> makePosedParts(const Model& model) {
  std::vector<PosedPart> posed_parts;
  for (const Part& part : model) {
    posed_parts.push_back({.part = &part, .mesh = part.computePosedMesh()});
    posed_parts.back().normals = posed_parts.back().mesh.computeNormals();
  }
  return posed_parts;
}

// Calls visit(pixel, x, y) for each pixel of `area` inside `image`. x and y are relative to the corner of `area`.
template <typename Visitor>
void forEachPixel(QImage& image, cv::Rect area, Visitor visit) {
  const cv::Rect clipped_area = area & cv::Rect(0, 0, image.width(), image.height());
  for (int y = clipped_area.y; y < clipped_area.br().y; ++y) {
    auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = clipped_area.x; x < clipped_area.br().x; ++x) visit(row[x], x - area.x, y - area.y);
  }
}

cv::Mat1b renderTableShadow(const ShadowMap& window_shadow_map, const ShadowMap& room_shadow_map, cv::Rect area_px,
                            float px_per_cm) {
  // Shadows are smooth, so they are computed at low resolution and upsampled.
  const int step = std::max(1, static_cast<int>(px_per_cm / 8));
  const cv::Rect coarse_area(area_px.tl() / step, area_px.size() / step);
  const cv::Mat1f direct = window_shadow_map.computeTableOcclusion(0.13F, 0.06F, coarse_area, px_per_cm / step);
  const cv::Mat1f ambient = room_shadow_map.computeTableOcclusion(0.5F, 0.2F, coarse_area, px_per_cm / step);
  cv::Mat1b shadow(coarse_area.size());
  for (int y = 0; y < shadow.rows; ++y) {
    for (int x = 0; x < shadow.cols; ++x) {
      const float light = (1 - 0.56F * saturate(direct(y, x))) * (1 - 0.8F * saturate(ambient(y, x)));
      shadow(y, x) = cvRound(256 * (1 - std::sqrt(light)));
    }
  }
  cv::resize(shadow, shadow, area_px.size());
  return shadow;
}

}  // namespace

Sprite::Sprite(const Model& model, const Lighting& lighting, float px_per_cm, QPoint origin_px)
    : px_per_cm_(px_per_cm) {
  const cv::Point origin(origin_px.x(), origin_px.y());
  const std::vector<PosedPart> posed_parts = makePosedParts(model);
  const ShadowMap window_shadow_map(posed_parts, lighting.getWindowDirection(), 0.25F);
  const ShadowMap room_shadow_map(posed_parts, {0, 0, 1}, 0.9F);
  const SampleGrid grid(posed_parts, px_per_cm);
  pixels_ = grid.shadePixels(lighting, window_shadow_map, room_shadow_map);
  object_px_ = grid.getAreaPx() + origin;
  outline_ = grid.computeOutline();
  for (Point& corner : outline_.vertices) corner += Point{1.0 * origin.x, 1.0 * origin.y};
  const cv::Rect shadow_bounds_px =
      window_shadow_map.computeBoundsPx(px_per_cm) | room_shadow_map.computeBoundsPx(px_per_cm);
  shadow_ = renderTableShadow(window_shadow_map, room_shadow_map, shadow_bounds_px, px_per_cm);
  shadow_px_ = shadow_bounds_px + origin;
}

void Sprite::drawShadow(QImage& image) const {
  forEachPixel(image, shadow_px_, [&](QRgb& pixel, int x, int y) {
    const unsigned brightness = 256 - shadow_(y, x);
    pixel =
        0xff000000 | ((pixel & 0xff00ff) * brightness >> 8 & 0xff00ff) | ((pixel & 0xff00) * brightness >> 8 & 0xff00);
  });
}

void Sprite::drawObject(QImage& image, const QImage& table) const {
  forEachPixel(image, object_px_, [&](QRgb& pixel, int x, int y) {
    const auto& [reflected_light, transmittance, refraction_cm] = pixels_[y * object_px_.width + x];
    if (transmittance.x() >= 1) return;
    Vec3 background = decodeRgb(pixel);
    if (!refraction_cm.isNull()) {
      // Glass displaces the table texture but not the shadows, which confines a change to the object's own shadow.
      const auto sample_table = [&](QPoint shift) {
        return decodeRgb(table.pixel(std::clamp(object_px_.x + x + shift.x(), 0, table.width() - 1),
                                     std::clamp(object_px_.y + y + shift.y(), 0, table.height() - 1))) +
               makeGrey(0.001F);
      };
      background *= sample_table((refraction_cm * px_per_cm_).toPoint()) / sample_table({});
    }
    pixel = packPixel(computeSqrt(reflected_light + background * transmittance) * 255);
  });
}

}  // namespace gazewright::experiment::breakfast
