#pragma once

#include <cstddef>

#include "core/geometry/point.h"

namespace gazewright::inline core {

// The extent and sums of a range of consecutive samples.
struct SampleSegment {
  std::size_t first_index = 0;
  std::size_t end_index = 0;
  double onset_ms = 0;
  double end_ms = 0;
  Point position_sum_px;
  double position_count = 0;
  double pupil_sum_px = 0;
  double pupil_count = 0;

  [[nodiscard]] double getDurationMs() const { return end_ms - onset_ms; }
  [[nodiscard]] Point getMeanPositionPx() const { return position_sum_px / position_count; }

  // Extends this segment to the end of `later`, including any gap between them.
  void appendSegment(const SampleSegment& later) {
    end_index = later.end_index;
    end_ms = later.end_ms;
    position_sum_px += later.position_sum_px;
    position_count += later.position_count;
    pupil_sum_px += later.pupil_sum_px;
    pupil_count += later.pupil_count;
  }
};

// Returns whether there are lost samples or a timestamp gap between `earlier` and `later`.
[[nodiscard]] inline bool hasLossBetween(const SampleSegment& earlier, const SampleSegment& later) {
  return later.first_index > earlier.end_index || later.onset_ms > earlier.end_ms;
}

inline constexpr double kDurationToleranceMs = 5;

// Returns whether the span from `first` to `last` lasts at least `min_duration_ms`. The tolerance is a quarter of a
// sampling interval, at most kDurationToleranceMs, so that timestamp jitter does not decide whether five samples at 60
// Hz reach 83 ms.
[[nodiscard]] inline bool meetsMinDuration(const SampleSegment& first, const SampleSegment& last,
                                           double min_duration_ms) {
  const double duration_ms = last.end_ms - first.onset_ms;
  const double deficit_ms = min_duration_ms - duration_ms;
  return deficit_ms <= kDurationToleranceMs &&
         4 * deficit_ms * static_cast<double>(last.end_index - first.first_index) <= duration_ms;
}

}  // namespace gazewright::inline core
