#include "tracker/calibration/rig_geometry.h"

#include "core/base/error.h"

namespace gazewright::tracker {

RigGeometry RigGeometry::fromScreen(const ScreenGeometry& screen) {
  return {.screen_distance_mm = screen.distance_mm, .screen_px_per_mm = screen.size_px.width / screen.width_mm};
}

void RigGeometry::validate() const {
  if (camera_distance_mm) {
    requireOption(*camera_distance_mm >= 20 && *camera_distance_mm <= 10000, "camera_distance_mm", *camera_distance_mm,
                  "must be from 20 to 10000");
  }
  requireOption(screen_distance_mm >= 100 && screen_distance_mm <= 20000, "distance_mm", screen_distance_mm,
                "must be from 100 to 20000");
}

}  // namespace gazewright::tracker
