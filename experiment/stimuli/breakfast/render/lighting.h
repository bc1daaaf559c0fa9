#pragma once

#include "core/base/random.h"
#include "experiment/stimuli/breakfast/render/mesh.h"

namespace gazewright::experiment::breakfast {

// A point to be shaded.
struct SurfacePoint {
  Vec3 position;
  Vec3 normal;
  float window_visibility = 1;  // The fractions of window and room light not occluded by the object itself.
  float room_visibility = 1;
};

// The effect of an object's pixel, or of one glass face, on the light from behind it.
struct LightTransfer {
  Vec3 reflected_light;
  Vec3 transmittance;
  Vec2 refraction_cm;  // Image-space offset of the source of the transmitted light.
};

// The illumination and reflection environment: a room with a high window on one side.
class Lighting {
 public:
  Lighting(Random random, Vec3 table_colour);

  [[nodiscard]] Vec3 getWindowDirection() const { return to_window_; }
  // Returns the light on the unoccluded table.
  [[nodiscard]] Vec3 computeTableIrradiance() const;
  [[nodiscard]] Vec3 shadeOpaque(const Surface& surface, const SurfacePoint& surface_point) const;
  [[nodiscard]] LightTransfer shadeGlass(const Surface& surface, const SurfacePoint& surface_point) const;

 private:
  [[nodiscard]] float sampleWindow(Vec3 ray, float blur) const;
  [[nodiscard]] Vec3 sampleRoom(Vec3 ray, float contrast) const;

  Vec3 to_window_;
  Vec3 window_right_;
  Vec3 window_up_;
  Vec3 window_light_;
  Vec3 room_light_;
  Vec3 table_colour_;
  float room_phase_;
};

}  // namespace gazewright::experiment::breakfast
