#pragma once

#include <optional>

#include "core/geometry/screen.h"

namespace gazewright::tracker {

// What is known about a rig before calibration. It sets the priors of the mapping, and all of it is optional.
struct RigGeometry {
  static constexpr double kDefaultScreenDistanceMm = 600;

  std::optional<double> camera_distance_mm;              // From the eye.
  double screen_distance_mm = kDefaultScreenDistanceMm;  // From the eye.
  std::optional<double> screen_px_per_mm;

  [[nodiscard]] static RigGeometry fromScreen(const ScreenGeometry& screen);
  void validate() const;
};

}  // namespace gazewright::tracker
