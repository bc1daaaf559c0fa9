#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/study/display_timing.h"

namespace gazewright::app {

// The counters of GLX_OML_sync_control at the completion of a swap.
struct FlipCounters {
  std::int64_t time_us =
      0;  // UST. The extension leaves its clock undefined; Linux uses the monotonic or the real-time one.
  std::int64_t refresh_count = 0;  // MSC.
};

// Simultaneous readings.
struct ClockReading {
  double monotonic_ms = 0;
  double real_time_ms = 0;
};

// The buffers of a window.
class SwapChain {
 public:
  virtual ~SwapChain() = default;

  // Queues the back buffer for display.
  virtual void swapBuffers() = 0;
  // Blocks until every queued buffer is displayed. Returns nullopt at once if the driver cannot report that.
  [[nodiscard]] virtual std::optional<FlipCounters> waitForFlip() = 0;
  // Blocks until the next back buffer is writable. With two buffers, that is at the flip; with three, a refresh
  // earlier.
  virtual void waitForBackBuffer() = 0;
  [[nodiscard]] virtual ClockReading readClocks() = 0;
};

// Returns `flip.time_us` on the monotonic clock, or nullopt if it lies outside the swap, which lasted from `request_ms`
// until `completion`.
[[nodiscard]] std::optional<double> convertFlipTime(const FlipCounters& flip, double request_ms,
                                                    const ClockReading& completion);

// Presents frames one at a time, and determines when each appeared.
class OnsetTimer {
 public:
  explicit OnsetTimer(SwapChain& swap_chain) : swap_chain_(&swap_chain) {}

  // Presents 50 frames from `draw_frame` to measure the refresh period and select the onset method. The result has no
  // window system.
  [[nodiscard]] DisplayTiming measureTiming(double nominal_refresh_ms, const std::function<void()>& draw_frame);
  // Swaps, blocks until the frame is displayed, and returns its onset on the monotonic clock.
  double presentBackBuffer();

 private:
  struct SwapResult {
    double completion_ms = 0;
    std::optional<double> flip_ms;  // nullopt without a valid timestamp.
    std::int64_t refresh_count = 0;
  };

  [[nodiscard]] SwapResult swapAndWait();

  SwapChain* swap_chain_;
  bool uses_flip_timestamps_ = false;
};

}  // namespace gazewright::app
