#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/gaze/tracker_correction.h"

namespace gazewright::tracker {

// The gaze that a tracker reported while the subject fixated a target.
struct CorrectionTarget {
  Point target_px;
  std::array<std::optional<Point>, 3> gaze_px;  // Indexed by Eye.

  // Takes each channel's median in the second half of `interval`. A channel that is valid in under a third of those
  // `samples` has no position.
  [[nodiscard]] static CorrectionTarget fromSamples(Point target_px, Interval interval,
                                                    std::span<const TrackerSample> samples);
};

// Fits each channel that has gaze at 4 or more of `targets`, and returns nullopt if none has. Up to two targets that
// the subject missed are ignored. The number of terms is chosen by leave-one-out cross-validation, so a channel gets
// none if it is already accurate, or if it does not follow the targets.
[[nodiscard]] std::optional<TrackerCorrection> fitTrackerCorrection(std::span<const CorrectionTarget> targets,
                                                                    Size screen_px, double from_ms);

}  // namespace gazewright::tracker
