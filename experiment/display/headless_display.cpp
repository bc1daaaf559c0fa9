#include "experiment/display/headless_display.h"

#include <thread>

#include "core/base/clock.h"

namespace gazewright::experiment {

double sleepUntil(double time_ms) {
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(time_ms - getMonotonicMs()));
  return getMonotonicMs();
}

void FramePacer::waitForNextFrame() {
  deadline_ms_ = std::max(deadline_ms_.value_or(0) + refresh_ms_, getMonotonicMs());
  sleepUntil(*deadline_ms_);
}

double PacedDisplay::presentFrame(const ScreenContent& /*screen*/) {
  pacer_.waitForNextFrame();
  return getMonotonicMs();
}

}  // namespace gazewright::experiment
