#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/point.h"

// Parameters of the synthetic eye. Lengths are millimetres in the face plane, from the centre of the eye opening, with
// y down. Intensities are grey levels. The defaults describe a typical eye in infrared light.
namespace gazewright::tracker {

// The transform between the face plane and an image.
struct EyeView {
  Size size{320, 240};
  Point origin_px{160, 120};
  double px_per_mm = 8;
  Point rotation{1, 0};  // The camera's roll, as a unit vector.

  [[nodiscard]] Point toImage(Point point_mm) const { return origin_px + rotatePoint(point_mm, rotation) * px_per_mm; }
  [[nodiscard]] Point toFace(Point point_px) const {
    return rotatePointInverse(point_px - origin_px, rotation) / px_per_mm;
  }
};

struct Lashes {
  int count = 70;
  double length_mm = 4;
  double width_mm = 0.1;
  double intensity = 50;
  double lift = 0.8;   // 1 points away from the opening, and -1 hangs across it.
  double sweep = 0;    // Lateral slant.
  double liner = 0.3;  // Darkening of the lid margin, in [0, 1].
  double liner_mm = 0.5;
};

struct FaceAppearance {
  std::uint64_t seed = 0;  // For the textures and the individual hairs.
  double skin_intensity = 165;
  double sclera_intensity = 175;
  double shading = 0.08;  // Relative amplitude of low-frequency shading.
  double grain = 0.015;
  double half_width_mm = 14;
  double upper_mm = 5.5;  // Distance of each open lid from the line between the corners.
  double lower_mm = 5;
  double skew = 0;      // Lateral shift of the upper lid's apex.
  double bend_mm = 0;   // Downward curvature of both lids, as seen by a camera above the eye.
  double crease = 0.2;  // Darkening of the fold above the eye.
  double crease_mm = 3;
  double lid_shadow = 0.15;
  double lid_shadow_mm = 2;
  double corner_shadow = 0.3;
  double brow_density = 0.5;  // In [0, 1].
  double brow_mm = 17;
  Lashes upper_lashes;
  Lashes lower_lashes{.count = 30, .length_mm = 2.5, .liner = 0.1};
};

struct Lids {
  double openness = 1;
  double drop_mm = 0;  // Vertical displacement of the lids with gaze.
};

struct Light {
  Point direction;  // Lateral components of a unit vector, relative to the camera axis.
  double radius_mm = 0.16;
  double strength = 700;  // Peak glint intensity before sensor clipping.
};

struct EyeballAppearance {
  std::uint64_t seed = 0;
  Point centre_mm;  // Centre of rotation.
  double iris_diameter_mm = 11.8;
  double iris_intensity = 100;
  double pupil_intensity = 25;
  double texture_contrast = 0.1;  // Relative contrast of the iris fibres.
  double limbus = 0.2;            // Relative darkening of the iris rim.
  double collar = 0;              // Relative brightening of the iris next to the pupil; may be negative.
  double softness_mm = 0.15;      // The width of the pupil's edge.
  double limbus_softness_mm = 0.7;
  Point pupil_offset_mm;  // At a diameter of 4 mm.
  Point pupil_stretch;    // EllipseMatrix::getStretch() divided by the radius.
  std::vector<Light> lights;
  Point pupil_shift_per_mm;  // The change of `pupil_offset_mm` per millimetre of diameter.
};

struct EyeballPose {
  Point rotation_deg;  // Relative to the camera axis, along the face's axes.
  double pupil_mm = 4;
  double light_spread = 1;  // Scales the lights' directions, which converge as the eye recedes.
};

}  // namespace gazewright::tracker
