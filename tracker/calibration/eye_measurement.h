#pragma once

#include <vector>

#include "core/geometry/point.h"

namespace gazewright::tracker {

// When the eye rotates, the corneal centre and the glints move about half as far as the pupil.
inline constexpr double kGlintMotionRatio = 0.53;

// The inputs of the gaze mapping, in camera pixels. In a pupil-only calibration the glint centre is the origin.
struct EyeMeasurement {
  Point pupil_offset;  // The pupil's centre minus `glint_centre`.
  Point glint_centre;
  double log_spacing = 0;  // Natural logarithm of the glints' spacing relative to the learned pattern.
  double pupil_diameter = 0;

  [[nodiscard]] Point getPupilCentre() const { return glint_centre + pupil_offset; }
  // Returns the image position of the eye's centre of rotation, which only a head movement changes.
  [[nodiscard]] Point getRotationCentre() const {
    return glint_centre - pupil_offset * (kGlintMotionRatio / (1 - kGlintMotionRatio));
  }
};

struct MeasurementSummary {
  EyeMeasurement mean;
  double scatter_px = 0;  // The radius of the most compact half of the pupil offsets.
};

// Averages the `measurements` whose pupil offsets are within 2.5 times `scatter_px`. `measurements` must not be empty.
[[nodiscard]] MeasurementSummary summariseMeasurements(std::vector<EyeMeasurement> measurements);

// Returns the distance of `point` from the line segment between the origin and `end`.
[[nodiscard]] double computeDistanceToSegment(Point point, Point end);

}  // namespace gazewright::tracker
