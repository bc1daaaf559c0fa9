#include "core/geometry/screen.h"

#include <algorithm>

#include "core/base/error.h"

namespace gazewright::inline core {

void ScreenGeometry::validate() const {
  for (const auto& [name, length_px] : {std::pair("width_px", size_px.width), std::pair("height_px", size_px.height)}) {
    requireOption(length_px >= 200 && length_px <= 8192, name, length_px, "must be from 200 to 8192");
  }
  for (const auto& [name, length_mm] :
       {std::pair("width_mm", width_mm), std::pair("height_mm", height_mm), std::pair("distance_mm", distance_mm)}) {
    requireOption(length_mm >= 50 && length_mm <= 20000, name, length_mm, "must be from 50 to 20000 (millimetres)");
  }
}

double ScreenGeometry::getPxPerDegree() const {
  return 2 * distance_mm * std::tan(toRadians(0.5)) * size_px.width / width_mm;
}

Point ScreenGeometry::mmFromPx(Point position_px) const {
  const Point offset_px = position_px - size_px.getCentre();
  return {offset_px.x * width_mm / size_px.width, offset_px.y * height_mm / size_px.height};
}

double ScreenGeometry::computeAngleDeg(Point a_px, Point b_px) const {
  const Point a = mmFromPx(a_px);
  const Point b = mmFromPx(b_px);
  const double cross_norm = std::hypot(distance_mm * distance(a, b), a.x * b.y - a.y * b.x);
  return toDegrees(std::atan2(cross_norm, dot(a, b) + square(distance_mm)));
}

void validatePxPerDegree(double px_per_degree, std::string_view field_name) {
  requireOption(px_per_degree >= 1 && px_per_degree <= 2000, field_name, px_per_degree, "must be from 1 to 2000");
}

Placement Placement::fitToScreen(Size image_px, Size screen_px) {
  const double scale = std::min(1.0 * screen_px.width / image_px.width, 1.0 * screen_px.height / image_px.height);
  const auto scale_length = [scale](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  const Size displayed_size{scale_length(image_px.width), scale_length(image_px.height)};
  return {(screen_px.width - displayed_size.width) / 2, (screen_px.height - displayed_size.height) / 2, displayed_size,
          image_px};
}

Point Placement::imageFromScreen(Point screen_px) const {
  return {(screen_px.x + 0.5 - left_px) * image_px.width / displayed_px.width - 0.5,
          (screen_px.y + 0.5 - top_px) * image_px.height / displayed_px.height - 0.5};
}

Point Placement::screenFromImage(Point position_px) const {
  return {(position_px.x + 0.5) * displayed_px.width / image_px.width + left_px - 0.5,
          (position_px.y + 0.5) * displayed_px.height / image_px.height + top_px - 0.5};
}

double Placement::getImagePxPerDegree(const ScreenGeometry& screen) const {
  return screen.getPxPerDegree() * image_px.width / displayed_px.width;
}

}  // namespace gazewright::inline core
