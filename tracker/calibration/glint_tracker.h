#pragma once

#include <cstddef>
#include <vector>

#include "core/gaze/eye_features.h"
#include "tracker/calibration/eye_measurement.h"
#include "tracker/calibration/glint_pattern.h"

namespace gazewright::tracker {

// Tracks the centre and scale of a pattern across frames, tolerating occluded, displaced and spurious glints.
class GlintTracker {
 public:
  struct Result {
    EyeMeasurement measurement;
    bool is_detected = false;  // If false, the glint centre is predicted from the pupil's displacement.
  };

  explicit GlintTracker(GlintPattern pattern);

  // `eye` must have a pupil.
  [[nodiscard]] Result trackGlints(const EyeFeatures& eye);
  // Widens the search, because the head may have moved during a frame without a pupil.
  void skipFrame();
  // Widens the search to its maximum, because any time may have passed since the previous frame.
  void markDiscontinuity();
  [[nodiscard]] std::size_t getGlintCount() const { return pattern_.offsets.size(); }

 private:
  void removeDisplacedGlint(PatternMatch& match) const;
  void refineMatch(PatternMatch& match);

  GlintPattern pattern_;
  std::vector<Point> recent_offsets_;  // The pattern deforms slightly as the eye rotates.
  Point last_pupil_;
  Point last_centre_;
  double last_scale_ = 1;
  int undetected_frame_count_;
};

}  // namespace gazewright::tracker
