#pragma once

#include <optional>

#include "core/geometry/point.h"

namespace gazewright::tracker {

// The displacement of the eye from its position during calibration. The scale assumes an average eye, so it is accurate
// to about 15%.
struct HeadPosition {
  Point lateral_mm;                // Towards the screen's right and bottom.
  std::optional<double> depth_mm;  // Away from the screen. nullopt with fewer than two glints.
  // The expected gaze error due to the uncertainty of the head compensation at this position.
  double expected_error_deg = 0;

  friend bool operator==(const HeadPosition&, const HeadPosition&) = default;
};

}  // namespace gazewright::tracker
