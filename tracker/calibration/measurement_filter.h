#pragma once

#include <optional>

#include "tracker/calibration/eye_measurement.h"

namespace gazewright::tracker {

// Checks the pupil against the glints, which are located far more precisely. The eye cannot rotate without moving its
// glints, so a step of the pupil that they do not share is a detection error: a large one gives a lost sample, and a
// small one is attenuated by a scalar Kalman filter. A step that they share is a saccade, and passes unchanged.
class MeasurementFilter {
 public:
  // `spread_px` is the RMS distance of the calibration's pupil offsets from their mean, and scales all thresholds.
  explicit MeasurementFilter(double spread_px) : spread_px_(spread_px) {}

  // Returns nullopt if `measurement` contradicts the previous ones, but for at most 3 consecutive calls, or 8 if the
  // diameter has also changed.
  [[nodiscard]] std::optional<EyeMeasurement> filterMeasurement(const EyeMeasurement& measurement);
  // Declares a frame without a pupil. The next measurement must then agree more closely.
  void skipFrame() { has_gap_ = true; }
  // Makes the next measurement pass unchanged.
  void reset() { state_.reset(); }

 private:
  void updateSpacing(double log_spacing, double min_gain);

  double spread_px_;
  std::optional<EyeMeasurement> state_;
  double state_variance_ = 0;  // Of the pupil offset, in px^2.
  double noise_variance_ = 0;  // Running mean square of the unexplained steps, in px^2.
  double last_log_spacing_ = 0;
  double spacing_noise_variance_ = 0;
  int rejected_count_ = 0;
  bool has_gap_ = false;
};

}  // namespace gazewright::tracker
