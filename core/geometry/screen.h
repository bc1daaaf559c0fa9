#pragma once

#include <string_view>

#include "core/geometry/point.h"

namespace gazewright::inline core {

// The subject's screen, viewed along the normal through its centre. Pixels are device pixels, regardless of desktop
// scaling.
struct ScreenGeometry {
  Size size_px{1920, 1080};
  double width_mm = 531;
  double height_mm = 299;
  double distance_mm = 700;

  void validate() const;

  // Returns the scale at the screen centre.
  [[nodiscard]] double getPxPerDegree() const;
  // Returns the offset of `position_px` from the screen centre.
  [[nodiscard]] Point mmFromPx(Point position_px) const;
  // Returns the exact visual angle between the screen positions `a_px` and `b_px`.
  [[nodiscard]] double computeAngleDeg(Point a_px, Point b_px) const;

  friend bool operator==(const ScreenGeometry&, const ScreenGeometry&) = default;
};

// Throws an Error that starts with `field_name` unless `px_per_degree` is from 1 to 2000.
void validatePxPerDegree(double px_per_degree, std::string_view field_name);

// The screen rectangle in which an image was displayed.
struct Placement {
  int left_px = 0;
  int top_px = 0;
  Size displayed_px;
  Size image_px;

  // Returns the largest centred placement that fits `screen_px` and preserves the aspect ratio of `image_px`.
  [[nodiscard]] static Placement fitToScreen(Size image_px, Size screen_px);

  [[nodiscard]] Point imageFromScreen(Point screen_px) const;
  [[nodiscard]] Point screenFromImage(Point position_px) const;
  [[nodiscard]] double getImagePxPerDegree(const ScreenGeometry& screen) const;
};

}  // namespace gazewright::inline core
