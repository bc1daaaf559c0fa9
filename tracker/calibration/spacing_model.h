#pragma once

#include <array>
#include <span>

#include "tracker/calibration/eye_measurement.h"

namespace gazewright::tracker {

// Separates the two causes of a change in the glints' spacing. The cornea flattens towards its edge, so the spacing
// changes by up to 15% with the direction of gaze. The remainder is due to the eye's distance.
class SpacingModel {
 public:
  static constexpr int kTermCount = 6;

  // Fits the dependence on gaze by ridge regression. `mean_offset` and `spread_px` normalise the pupil offsets.
  SpacingModel(std::span<const EyeMeasurement> fixations, Point mean_offset, double spread_px);

  // Returns the part of the log spacing that is due to distance. It is 0 at the calibrated distance, and positive
  // nearer to the camera. A value within the model's own error is shrunk towards 0.
  [[nodiscard]] double computeDepthCue(const EyeMeasurement& measurement) const;

 private:
  [[nodiscard]] std::array<double, kTermCount> computeQuadraticTerms(Point pupil_offset) const;
  // Returns the RMS leave-one-out residual.
  double fitCoefficients(std::span<const EyeMeasurement> fixations, double noise_sd);

  Point mean_offset_;
  double spread_px_;
  std::array<double, kTermCount> coefficients_{};
  double error_sd_ = 0;
};

}  // namespace gazewright::tracker
