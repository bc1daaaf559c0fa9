#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/clock.h"
#include "tests/devices/simulated_tracker.h"

namespace gazewright {

struct SimulatedSample {
  long index = 0;
  double time_ms = 0;  // On our clock.
  Point gaze_px;       // Where the subject looks.
};

// One life of a SimulatedTracker's server, which implements its protocol.
class TrackerServer {
 public:
  explicit TrackerServer(SimulatedTrackerOptions options) : options_(std::move(options)) {}
  virtual ~TrackerServer() = default;

  [[nodiscard]] virtual int getPort() const { return 0; }
  // Answers the requests that arrive within about 1 ms, and returns the annotations among them.
  virtual std::vector<ReceivedAnnotation> serveRequests() = 0;
  virtual void sendSamples(std::span<const SimulatedSample> samples) = 0;

 protected:
  [[nodiscard]] const SimulatedTrackerOptions& getOptions() const { return options_; }
  [[nodiscard]] double toRemoteS(double local_ms) const {
    return (options_.clock_offset_ms + start_ms_ + (local_ms - start_ms_) * (1 + 1e-6 * options_.drift_ppm)) / 1000;
  }
  [[nodiscard]] double toLocalMs(double remote_s) const {
    return start_ms_ + (1000 * remote_s - options_.clock_offset_ms - start_ms_) / (1 + 1e-6 * options_.drift_ppm);
  }
  [[nodiscard]] Point addCalibrationError(Point gaze_px) const {
    const Point centre_px = options_.screen_px.getCentre();
    return centre_px + (gaze_px - centre_px) * options_.gain + options_.offset_px;
  }
  [[nodiscard]] Point toScreenFraction(Point position_px) const {
    return {(position_px.x + 0.5) / options_.screen_px.width, (position_px.y + 0.5) / options_.screen_px.height};
  }
  [[nodiscard]] static double getPupilSize(const SimulatedSample& sample) {
    return static_cast<double>(1 + sample.index % SimulatedTracker::kSerialNumberCount);
  }

 private:
  SimulatedTrackerOptions options_;
  double start_ms_ = getMonotonicMs();
};

// A `port` of 0 selects a free one.
[[nodiscard]] std::unique_ptr<TrackerServer> makeOpenGazeServer(const SimulatedTrackerOptions& options, int port);
[[nodiscard]] std::unique_ptr<TrackerServer> makePupilServer(const SimulatedTrackerOptions& options, int port);

}  // namespace gazewright
