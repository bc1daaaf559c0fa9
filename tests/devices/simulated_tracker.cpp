#include "tests/devices/simulated_tracker.h"

#include <array>
#include <chrono>
#include <cmath>
#include <format>
#include <utility>

#include "core/base/random.h"
#include "tests/devices/tracker_servers.h"
#include "tracker/sources/lsl/lsl_outlet.h"

namespace gazewright {
namespace {

// Has the channels of App-TobiiPro, with its wrong unit and rate.
class TobiiLslServer final : public TrackerServer {
 public:
  explicit TobiiLslServer(const SimulatedTrackerOptions& options)
      : TrackerServer(options),
        outlet_({.name = options.name,
                 .type = "Gaze",
                 .nominal_rate_hz = 600,
                 .channels = {{"left_x", "left", "ScreenX", "screencoords"},
                              {"left_y", "left", "ScreenY", "screencoords"},
                              {"left_pupil", "left", "pupilsize"},
                              {"right_x", "right", "ScreenX", "screencoords"},
                              {"right_y", "right", "ScreenY", "screencoords"},
                              {"right_pupil", "right", "pupilsize"}}}) {}

  std::vector<ReceivedAnnotation> serveRequests() override {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return {};
  }

  void sendSamples(std::span<const SimulatedSample> samples) override {
    for (const SimulatedSample& sample : samples) {
      const Point left = toScreenFraction(addCalibrationError(sample.gaze_px) - Point{4, 0});
      const Point right = toScreenFraction(addCalibrationError(sample.gaze_px) + Point{4, 0});
      outlet_.pushValues(std::array{left.x, left.y, getPupilSize(sample), right.x, right.y, getPupilSize(sample)},
                         1000 * toRemoteS(sample.time_ms));
    }
  }

 private:
  tracker::LslOutlet outlet_;
};

std::unique_ptr<TrackerServer> makeTrackerServer(const SimulatedTrackerOptions& options, int port) {
  if (options.kind == SourceKind::Lsl) return std::make_unique<TobiiLslServer>(options);
  return options.kind == SourceKind::PupilCore ? makePupilServer(options, port) : makeOpenGazeServer(options, port);
}

}  // namespace

SimulatedTracker::SimulatedTracker(SimulatedTrackerOptions options)
    : options_(std::move(options)),
      start_ms_(getMonotonicMs()),
      server_(makeTrackerServer(options_, 0)),
      source_spec_(options_.kind == SourceKind::Lsl
                       ? "lsl:" + options_.name
                       : std::format("{}:127.0.0.1:{}", kSourceKinds[options_.kind], server_->getPort())),
      gaze_px_(options_.screen_px.getCentre()),
      thread_([this](const std::stop_token& stop_token) { runServer(stop_token); }) {}

SimulatedTracker::~SimulatedTracker() = default;

void SimulatedTracker::runServer(const std::stop_token& stop_token) {
  const int port = server_->getPort();
  SimulatedTrackerOptions server_options = options_;
  Random random(1);
  std::vector<SimulatedSample> pending_samples;
  for (long index = 0; !stop_token.stop_requested();) {
    std::vector<ReceivedAnnotation> annotations;
    server_ ? void(annotations = server_->serveRequests()) : std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const double now_ms = getMonotonicMs();
    std::unique_lock lock(mutex_);
    annotations_.append_range(annotations);
    const bool is_down = restart_end_ms_ && (server_ || now_ms < *restart_end_ms_);
    if (!is_down) restart_end_ms_.reset();
    for (;; ++index) {
      const double time_ms = start_ms_ + 1000 * static_cast<double>(index) / options_.rate_hz;
      if (time_ms > now_ms) break;
      const Point noise_px{random.sampleNormal(0, 0.5), random.sampleNormal(0, 0.5)};
      if (time_ms >= silence_end_ms_ && server_ && !is_down)
        pending_samples.push_back({index, time_ms, gaze_px_ + noise_px});
    }
    lock.unlock();
    if (is_down) {
      server_.reset();
      pending_samples.clear();
    } else if (!server_) {
      server_options.clock_offset_ms /= 2;
      if (options_.kind == SourceKind::OpenGaze && options_.accepts_calibration) {  // It has kept its calibration.
        server_options.offset_px = {};
        server_options.gain = 1;
      }
      server_ = makeTrackerServer(server_options, port);
    } else if (!pending_samples.empty() && std::fmod(now_ms - start_ms_, 1000) < 1000 - options_.burst_ms) {
      server_->sendSamples(std::exchange(pending_samples, {}));
    }
  }
}

double SimulatedTracker::getTrueTimeMs(double pupil_size, double approximate_ms) const {
  const double period_ms = 1000 / options_.rate_hz;
  const double first_ms = start_ms_ + (std::round(pupil_size) - 1) * period_ms;
  return approximate_ms - std::remainder(approximate_ms - first_ms, kSerialNumberCount * period_ms);
}

std::vector<ReceivedAnnotation> SimulatedTracker::getAnnotations() const {
  const std::scoped_lock lock(mutex_);
  return annotations_;
}

void SimulatedTracker::setGaze(Point gaze_px) {
  const std::scoped_lock lock(mutex_);
  gaze_px_ = gaze_px;
}

void SimulatedTracker::startSilence(double duration_ms) {
  const std::scoped_lock lock(mutex_);
  silence_end_ms_ = getMonotonicMs() + duration_ms;
}

void SimulatedTracker::restartServer(double downtime_ms) {
  const std::scoped_lock lock(mutex_);
  restart_end_ms_ = getMonotonicMs() + downtime_ms;
}

}  // namespace gazewright
