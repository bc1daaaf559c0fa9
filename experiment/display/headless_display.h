#pragma once

#include "experiment/display/display.h"

namespace gazewright::experiment {

// A headless display on a simulated clock, so that a run is limited only by CPU time.
class SimulatedDisplay : public Display {
 public:
  explicit SimulatedDisplay(double refresh_hz = 60) : refresh_ms_(1000 / refresh_hz) {}

  [[nodiscard]] DisplayTiming startPresentation() override { return {refresh_ms_, false}; }
  double presentFrame(const ScreenContent& /*screen*/) override {
    return refresh_ms_ * static_cast<double>(++frame_count_);
  }

 private:
  double refresh_ms_;
  long frame_count_ = 0;
};

// Sleeps until `time_ms` on the monotonic clock, and returns the current time.
double sleepUntil(double time_ms);

// Paces frames by the monotonic clock when there is no vertical sync.
class FramePacer {
 public:
  explicit FramePacer(double refresh_ms) : refresh_ms_(refresh_ms) {}
  // Sleeps until the next frame's deadline. Missed frames are skipped.
  void waitForNextFrame();

 private:
  double refresh_ms_;
  std::optional<double> deadline_ms_;
};

// A headless display on the real clock, for real-time sources.
class PacedDisplay final : public Display {
 public:
  [[nodiscard]] DisplayTiming startPresentation() override { return {}; }
  double waitUntil(double time_ms) override { return sleepUntil(time_ms); }
  double presentFrame(const ScreenContent& screen) override;

 private:
  FramePacer pacer_{DisplayTiming().refresh_ms};
};

}  // namespace gazewright::experiment
