#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/gaze/gaze_sample.h"
#include "core/geometry/screen.h"

namespace gazewright::inline core {

// Returns the subrange of `samples` within `interval`. `samples` must be sorted by time.
[[nodiscard]] std::span<const GazeSample> sliceSamples(std::span<const GazeSample> samples, Interval interval);

[[nodiscard]] std::vector<Point> collectValidPositions(std::span<const GazeSample> samples);

// Returns the time from each of `samples` to the next.
[[nodiscard]] std::vector<double> computeSampleIntervalsMs(std::span<const GazeSample> samples);

// Returns the median position of the valid samples, or nullopt if there are none.
[[nodiscard]] std::optional<Point> computeMedianGaze(std::span<const GazeSample> samples);

// Returns the fraction of `interval` without gaze, counting both lost samples and timestamp gaps.
[[nodiscard]] double computeDataLoss(std::span<const GazeSample> samples, Interval interval);

// Returns the root mean square angle between consecutive samples within each of `intervals`. Skips pairs that contain a
// lost sample, and returns nullopt if no pair remains.
[[nodiscard]] std::optional<double> computeRmsStepDeg(std::span<const GazeSample> samples,
                                                      std::span<const Interval> intervals,
                                                      const ScreenGeometry& screen);

}  // namespace gazewright::inline core
