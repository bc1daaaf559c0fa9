#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/geometry/point.h"
#include "core/study/session_source.h"

namespace gazewright {

struct SimulatedTrackerOptions {
  SourceKind kind = SourceKind::OpenGaze;  // OpenGaze, PupilCore or Lsl.
  std::string name = "screen";             // Of the LSL stream or the surface.
  Size screen_px{1366, 768};
  double rate_hz = 250;
  double clock_offset_ms = 0;  // The tracker's clock minus ours. A restart changes it, unless it is 0.
  double drift_ppm = 0;
  double burst_ms = 0;  // Once a second, samples are held back for this long.
  // The calibration error, which Gazepoint's own calibration removes.
  Point offset_px;
  double gain = 1;
  bool accepts_calibration = true;
};

struct ReceivedAnnotation {
  std::string label;
  double time_ms = 0;  // On our clock.
};

class TrackerServer;

// A tracker on loopback, which speaks its real protocol in real time. The left eye is 4 px left of the gaze, and the
// right eye 4 px right. The pupil size is a serial number, from which getTrueTimeMs recovers a sample's time.
class SimulatedTracker {
 public:
  static constexpr int kSerialNumberCount = 20'000;

  explicit SimulatedTracker(SimulatedTrackerOptions options);
  ~SimulatedTracker();

  [[nodiscard]] std::string getSourceSpec() const { return source_spec_; }
  // Returns the true time of the sample with `pupil_size` that is nearest to `approximate_ms`.
  [[nodiscard]] double getTrueTimeMs(double pupil_size, double approximate_ms) const;
  [[nodiscard]] std::vector<ReceivedAnnotation> getAnnotations() const;

  void setGaze(Point gaze_px);
  // Discards the samples of the next `duration_ms`, and keeps the connection.
  void startSilence(double duration_ms);
  // Closes every connection, and listens again after `downtime_ms`.
  void restartServer(double downtime_ms);

 private:
  void runServer(const std::stop_token& stop_token);

  SimulatedTrackerOptions options_;
  double start_ms_;
  std::unique_ptr<TrackerServer> server_;
  std::string source_spec_;
  mutable std::mutex mutex_;  // Guards the members below.
  Point gaze_px_;
  double silence_end_ms_ = 0;
  std::optional<double> restart_end_ms_;
  std::vector<ReceivedAnnotation> annotations_;
  std::jthread thread_;
};

}  // namespace gazewright
