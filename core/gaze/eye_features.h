#pragma once

#include <optional>
#include <vector>

#include "core/geometry/point.h"

namespace gazewright::inline core {

// The features of one eye in one frame, in camera pixels.
struct EyeFeatures {
  std::optional<Ellipse> pupil;  // nullopt if no pupil was accepted.
  double confidence = 0;         // Probability, 0 to 1, that a pupil is visible and was detected.
  std::vector<Point> glints;     // Bright spots near the pupil, best first. Not all are corneal reflections.

  friend bool operator==(const EyeFeatures&, const EyeFeatures&) = default;
};

// The features of the one or two eyes in a frame. They are recorded with the gaze, and are sufficient for offline
// recalibration. Each member refers to the same eye in consecutive frames; the calibration determines which is left.
struct FrameFeatures {
  EyeFeatures first;
  std::optional<EyeFeatures> second;  // nullopt while only one eye is tracked.

  friend bool operator==(const FrameFeatures&, const FrameFeatures&) = default;
};

}  // namespace gazewright::inline core
