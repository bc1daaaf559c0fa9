#pragma once

#include <optional>

#include "core/geometry/point.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

struct RoundSpot {
  Point centre;
  double radius_px = 0;
  double roundness = 0;  // Fraction of the contour that lies on the circle.
};

// Fits a circle to the contour at intensity `level` around `start`. An adjacent reflection occludes part of the contour
// but, unlike with a centroid, does not bias the centre. Returns nullopt unless more than half of the contour is
// circular and within `max_radius_px`.
[[nodiscard]] std::optional<RoundSpot> fitRoundSpot(const GreyImage& frame, Point start, float level,
                                                    double max_radius_px);

}  // namespace gazewright::tracker
