#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/gaze/data_quality.h"
#include "core/study/session.h"

namespace gazewright::inline core {

// Returns the median gaze in `interval` minus the screen centre. Returns nullopt if there is no valid sample, or if the
// offset is at least `settings.protocol.max_drift_deg`. `settings.screen` must be set.
[[nodiscard]] std::optional<Point> measureDriftOffset(std::span<const GazeSample> samples, Interval interval,
                                                      const StudySettings& settings);

// Data quality at one validation target, computed from all samples in the second half of its presentation.
struct TargetQuality {
  Point target_px;
  std::optional<Point> gaze_px;        // Median position.
  std::optional<double> accuracy_deg;  // Angle between `gaze_px` and `target_px`.
  std::optional<double> rms_s2s_deg;
  std::optional<double> sd_deg;
  double data_loss = 1;
};

struct Validation {
  std::vector<TargetQuality> targets;

  // Returns the mean of `metric` over the targets for which it is defined.
  [[nodiscard]] std::optional<double> computeMean(std::optional<double> TargetQuality::* metric) const;
  // Returns the largest `accuracy_deg`, or nullopt if any target has no valid sample.
  [[nodiscard]] std::optional<double> getMaxErrorDeg() const;
  [[nodiscard]] bool meetsThresholds(const ProtocolSettings& protocol) const;
};

[[nodiscard]] Validation computeValidation(std::span<const TargetPresentation> targets,
                                           std::span<const GazeSample> samples, const ScreenGeometry& screen);

}  // namespace gazewright::inline core
