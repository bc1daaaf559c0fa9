#pragma once

#include <algorithm>
#include <vector>

#include "core/base/descriptive_statistics.h"
#include "core/study/session.h"

namespace gazewright::experiment {

// Determines from the buffer swap `intervals_ms` whether swaps are synchronised to a refresh period near `nominal_ms`.
// If so, returns the measured period; otherwise returns `nominal_ms`, and frames must be paced by the clock.
[[nodiscard]] inline DisplayTiming estimateDisplayTiming(const std::vector<double>& intervals_ms, double nominal_ms) {
  const double median_ms = computeMedian(intervals_ms);
  const auto stable_count =
      std::ranges::count_if(intervals_ms, [&](double ms) { return std::abs(ms / median_ms - 1) < 0.1; });
  const bool is_locked =
      std::abs(median_ms / nominal_ms - 1) < 0.03 && 10 * stable_count >= 8 * std::ssize(intervals_ms);
  return {is_locked ? median_ms : nominal_ms, is_locked};
}

}  // namespace gazewright::experiment
