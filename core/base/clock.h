#pragma once

#include <chrono>

namespace gazewright::inline core {

// Reads the single clock that timestamps camera frames, display swaps and input events (CLOCK_MONOTONIC on Linux).
[[nodiscard]] inline double getMonotonicMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace gazewright::inline core
