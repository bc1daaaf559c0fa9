#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "tracker/sources/gaze_source.h"

namespace gazewright::experiment {

// A fake 1000 Hz tracker that samples a function of the display's time, at whole milliseconds.
class TrajectorySource final : public tracker::GazeSource {
 public:
  using Trajectory = std::function<std::optional<Point>(double time_ms)>;

  explicit TrajectorySource(Trajectory trajectory) : trajectory_(std::move(trajectory)) {}

  [[nodiscard]] SetupRequirement getSetupRequirement() const override { return SetupRequirement::Nothing; }
  [[nodiscard]] std::vector<tracker::SourceSample> readSamples(double now_ms) override {
    std::vector<tracker::SourceSample> samples;
    while (next_ms_ <= now_ms) {
      samples.push_back({TrackerSample::fromGaze({next_ms_, trajectory_(next_ms_)})});
      ++next_ms_;
    }
    return samples;
  }

 private:
  Trajectory trajectory_;
  double next_ms_ = 0;
};

}  // namespace gazewright::experiment
