#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/tracker_sample.h"

namespace gazewright::inline core {

// A correction of another tracker's gaze, fitted to our calibration targets. A session stores the gaze uncorrected.
struct TrackerCorrection {
  double from_ms = 0;  // It applies to the samples from this time until the `from_ms` of the next correction.
  Size screen_px;
  // Indexed by Eye: the coefficients, in pixels, of the first 0, 1, 3 or 6 of the terms 1, u, v, u^2, uv and v^2, whose
  // sum is added to a position. u and v are that position, scaled to [-1, 1] across the screen.
  std::array<std::vector<Point>, 3> coefficients;

  // Limits u and v to [-1.5, 1.5], so that a position far off the screen is not extrapolated.
  [[nodiscard]] std::array<double, 6> computeTerms(Point position_px) const;
  [[nodiscard]] TrackerSample correctSample(TrackerSample sample) const;
  // Returns, for example, "correction (left: affine; right: offset)".
  [[nodiscard]] std::string formatSummary() const;
  friend bool operator==(const TrackerCorrection&, const TrackerCorrection&) = default;
};

// Corrects each of `samples` by the last of `corrections` that starts at or before its time.
void applyTrackerCorrections(std::span<TrackerSample> samples, std::span<const TrackerCorrection> corrections);

}  // namespace gazewright::inline core
