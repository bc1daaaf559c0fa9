#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/gaze/eye_features.h"

namespace gazewright::tracker {

inline constexpr std::size_t kMaxCalibrationTargets = 200;

enum class TargetKind {
  Fixation,      // A calibration point.
  HeadMovement,  // The subject fixates the target while moving the head.
  DriftCheck     // A fixation after the calibration.
};

struct TargetFrames {
  Point target_px;
  std::vector<FrameFeatures> frames;  // Every frame of the presentation in order, including the saccade and blinks.
  TargetKind kind = TargetKind::Fixation;
};

// Selects a member of FrameFeatures.
enum class EyeSlot { First, Second };

// Returns the features in `slot`, or null if they have no finite pupil.
[[nodiscard]] inline const EyeFeatures* findVisibleEye(const FrameFeatures& frame, EyeSlot slot) {
  const EyeFeatures* eye = slot == EyeSlot::First ? &frame.first : frame.second ? &*frame.second : nullptr;
  const bool is_visible =
      eye && eye->pupil && std::isfinite(eye->pupil->centre.x + eye->pupil->centre.y + eye->pupil->major);
  return is_visible ? eye : nullptr;
}

}  // namespace gazewright::tracker
