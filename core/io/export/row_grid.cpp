#include "core/io/export/row_grid.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/base/error.h"

namespace gazewright::inline core {
namespace {

// Returns the longest interval that is not a pause. Rounded timestamps give intervals of two lengths, and the 97th
// percentile is the longer one unless that is rare. It is ignored if it is too long to result from rounding.
double computePauseThresholdMs(std::vector<double> intervals_ms) {
  std::erase(intervals_ms, 0);
  if (intervals_ms.empty()) return 0;
  std::ranges::sort(intervals_ms);
  const double median_ms = intervals_ms[(intervals_ms.size() - 1) / 2];
  const double upper_ms = intervals_ms[(intervals_ms.size() - 1) * 97 / 100];
  return std::max(1.6 * median_ms, upper_ms < 2.2 * median_ms ? 1.1 * upper_ms : 0);
}

double estimateRateHz(std::span<const double> intervals_ms, double pause_threshold_ms) {
  double interval_count = 0;
  double duration_ms = 0;
  for (const double interval_ms : intervals_ms) {
    if (interval_ms > pause_threshold_ms) continue;
    ++interval_count;
    duration_ms += interval_ms;
  }
  if (duration_ms == 0) return 1000;
  const double rate_hz = 1000 * interval_count / duration_ms;
  // A whole number is preferred if it predicts the number of samples to within one half.
  const bool is_whole_number = rate_hz >= 1 && std::abs(std::round(rate_hz) - rate_hz) * duration_ms / 1000 < 0.5;
  return is_whole_number ? std::round(rate_hz) : rate_hz;
}

}  // namespace

RowGrid computeRowGrid(std::span<const double> times_ms) {
  constexpr double kMaxPaddingRows = 5e7;
  const std::vector<double> intervals_ms(
      std::from_range, times_ms | std::views::pairwise_transform([](double from, double to) { return to - from; }));
  const double pause_threshold_ms = computePauseThresholdMs(intervals_ms);
  RowGrid grid{estimateRateHz(intervals_ms, pause_threshold_ms), std::vector<std::size_t>(times_ms.size())};
  double total_padding_count = 0;
  for (std::size_t index = 1; index < times_ms.size(); ++index) {
    if (intervals_ms[index - 1] <= pause_threshold_ms) continue;
    // Counted from the first sample, so that rounding errors do not accumulate over pauses.
    const double row_index = std::round((times_ms[index] - times_ms.front()) * grid.rate_hz / 1000);
    const double padding_count = std::max(0.0, row_index - static_cast<double>(index) - total_padding_count);
    total_padding_count += padding_count;
    if (!(total_padding_count <= kMaxPaddingRows)) {
      throw Error("padding the pauses in {} ms of gaze at {} Hz exceeds the limit of 50 million rows",
                  formatValue(times_ms.back() - times_ms.front()), formatValue(grid.rate_hz));
    }
    grid.padding_counts[index] = static_cast<std::size_t>(padding_count);
  }
  return grid;
}

}  // namespace gazewright::inline core
