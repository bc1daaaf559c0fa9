#include "app/gui/rig/onset_timer.h"

#include <vector>

#include "core/base/descriptive_statistics.h"
#include "experiment/display/refresh_timing.h"

namespace gazewright::app {

std::optional<double> convertFlipTime(const FlipCounters& flip, double request_ms, const ClockReading& completion) {
  // The kernel's timestamp is the start of scan-out, but it signals the flip up to one blanking interval earlier.
  constexpr double kMaxBlankingMs = 3;
  constexpr double kRequestToleranceMs = 0.5;
  for (const double offset_ms : {0.0, completion.monotonic_ms - completion.real_time_ms}) {
    const double flip_ms = static_cast<double>(flip.time_us) / 1000 + offset_ms;
    if (flip_ms >= request_ms - kRequestToleranceMs && flip_ms <= completion.monotonic_ms + kMaxBlankingMs)
      return flip_ms;
  }
  return std::nullopt;
}

OnsetTimer::SwapResult OnsetTimer::swapAndWait() {
  const double request_ms = swap_chain_->readClocks().monotonic_ms;
  swap_chain_->swapBuffers();
  if (const std::optional<FlipCounters> flip = swap_chain_->waitForFlip()) {
    const ClockReading completion = swap_chain_->readClocks();
    if (const std::optional<double> flip_ms = convertFlipTime(*flip, request_ms, completion))
      return {completion.monotonic_ms, flip_ms, flip->refresh_count};
  }
  swap_chain_->waitForBackBuffer();
  return {swap_chain_->readClocks().monotonic_ms};
}

DisplayTiming OnsetTimer::measureTiming(double nominal_refresh_ms, const std::function<void()>& draw_frame) {
  constexpr int kWarmUpSwapCount = 10;
  constexpr int kMeasuredSwapCount = 40;
  constexpr int kMinValidFlipCount = 36;
  std::vector<double> swap_intervals_ms;
  std::vector<double> refresh_periods_ms;
  SwapResult previous;
  for (int index = 0; index < kWarmUpSwapCount + kMeasuredSwapCount; ++index) {
    draw_frame();
    const SwapResult current = swapAndWait();
    if (index >= kWarmUpSwapCount) {
      swap_intervals_ms.push_back(current.completion_ms - previous.completion_ms);
      const auto refresh_count = static_cast<double>(current.refresh_count - previous.refresh_count);
      if (current.flip_ms && previous.flip_ms && refresh_count > 0)
        refresh_periods_ms.push_back((*current.flip_ms - *previous.flip_ms) / refresh_count);
    }
    previous = current;
  }
  // The refresh counter gives the period even if frames were missed or the nominal rate is wrong.
  if (std::ssize(refresh_periods_ms) >= kMinValidFlipCount) {
    DisplayTiming timing = experiment::estimateDisplayTiming(refresh_periods_ms, computeMedian(refresh_periods_ms));
    uses_flip_timestamps_ = timing.has_flip_timestamps = timing.is_vsync_locked;
    if (uses_flip_timestamps_) return timing;
  }
  return experiment::estimateDisplayTiming(swap_intervals_ms, nominal_refresh_ms);
}

double OnsetTimer::presentBackBuffer() {
  const SwapResult result = swapAndWait();
  return uses_flip_timestamps_ ? result.flip_ms.value_or(result.completion_ms) : result.completion_ms;
}

}  // namespace gazewright::app
