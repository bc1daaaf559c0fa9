#pragma once

#include <span>
#include <vector>

#include "experiment/runner/session_context.h"
#include "tracker/sources/correction_fit.h"

namespace gazewright::experiment {

// Presents calibration targets for a source whose SetupRequirement is Correction or DeviceCalibration.
class TrackerCalibrator {
 public:
  explicit TrackerCalibrator(SessionContext& context) : context_(&context) {}

  // Returns whether `source` is one of those.
  [[nodiscard]] static bool supportsSource(const tracker::GazeSource& source);

  // Presents the elements of `points_px` that `point_indices` lists, and sets `calibration`, `correction` and `mapping`
  // of `attempt`. `mapping` is empty after a failure. A device always repeats all points.
  void calibratePoints(CalibrationAttempt& attempt, std::span<const Point> points_px,
                       std::span<const std::size_t> point_indices);

 private:
  void fitCorrection(CalibrationAttempt& attempt, std::span<const Point> points_px,
                     std::span<const std::size_t> point_indices);
  // Returns false if the device refuses to be calibrated.
  [[nodiscard]] bool calibrateDevice(CalibrationAttempt& attempt, std::span<const Point> points_px);
  void setCorrection(CalibrationAttempt& attempt, const TrackerCorrection& correction);

  SessionContext* context_;
  std::vector<tracker::CorrectionTarget> targets_;  // Parallel to `points_px`.
  std::vector<std::size_t> point_order_;            // The `point_indices` of the last complete calibration.
  bool has_device_refused_ = false;
};

}  // namespace gazewright::experiment
