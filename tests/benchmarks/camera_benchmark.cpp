#include <cstdint>  // SQLiteCpp uses it without including it.

#include <SQLiteCpp/Database.h>
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <fstream>
#include <future>

#include "core/base/clock.h"
#include "core/base/descriptive_statistics.h"
#include "core/storage/session_writer.h"
#include "tests/support/files.h"
#include "tracker/calibration/calibration.h"
#include "tracker/cameras/camera.h"
#include "tracker/sources/camera_source.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr double kRateHz = 240;
constexpr double kPeriodMs = 1000 / kRateHz;
constexpr std::uint32_t kDriverBufferCount = 32;  // The number that the V4L2 camera requests.
constexpr std::size_t kFramesPerTarget = 60;
constexpr std::size_t kTargetCount = 9;

Point getTargetDeg(std::size_t target_index) {
  return {8.0 * (target_index % 3) - 8, 6 * std::floor(target_index / 3.0) - 6};
}

// Renders an eye that fixates nine targets and blinks at the last.
std::vector<tracker::GreyImage> renderFrames() {
  tracker::SimulatedEyeCamera eye(1);
  std::vector<tracker::GreyImage> frames(kTargetCount * kFramesPerTarget);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    frames[index] =
        eye.renderFrame({getTargetDeg(index / kFramesPerTarget), {}, index + 20 < frames.size() ? 1.0 : 0.0});
  }
  return frames;
}

// Produces frames in real time, whether or not they are read. The source requests the next frame immediately after
// queuing the previous frame's sample, so the request time gives the latency.
class RealTimeCamera final : public tracker::Camera {
 public:
  RealTimeCamera(std::span<const tracker::GreyImage> frames, double start_ms, std::span<double> latencies_ms)
      : frames_(frames), start_ms_(start_ms), latencies_ms_(latencies_ms) {}

  std::vector<tracker::CameraMode> listModes(const tracker::CameraMode& /*requested*/) override {
    return {{PixelFormat::Grey, {frames_[0].cols, frames_[0].rows}, kRateHz}};
  }
  void startStream(const tracker::CameraMode& /*mode*/) override {}
  std::optional<tracker::ControlState> getControl(tracker::CameraControl /*control*/) override { return std::nullopt; }
  bool setControl(tracker::CameraControl /*control*/, int /*value*/) override { return false; }

  std::optional<tracker::RawFrame> readFrame(std::chrono::milliseconds timeout) override {
    const double now_ms = getMonotonicMs();
    if (const auto previous_sequence = std::exchange(previous_sequence_, std::nullopt);
        previous_sequence && *previous_sequence < latencies_ms_.size()) {
      latencies_ms_[*previous_sequence] = now_ms - getFrameTimeMs(*previous_sequence);
    }
    while (getFrameTimeMs(sequence_ + kDriverBufferCount) < now_ms) ++sequence_;
    const Milliseconds wait_time(getFrameTimeMs(sequence_) - now_ms);
    std::this_thread::sleep_for(std::min<Milliseconds>(wait_time, timeout));
    if (wait_time > timeout) return std::nullopt;
    previous_sequence_ = sequence_++;
    const tracker::GreyImage& image = frames_[*previous_sequence_ % frames_.size()];
    return tracker::RawFrame{
        *previous_sequence_, getFrameTimeMs(*previous_sequence_), {image.data, image.total()}, image.step};
  }

 private:
  [[nodiscard]] double getFrameTimeMs(std::uint32_t sequence) const { return start_ms_ + sequence * kPeriodMs; }

  std::span<const tracker::GreyImage> frames_;
  double start_ms_;
  std::span<double> latencies_ms_;
  std::uint32_t sequence_ = 0;
  std::optional<std::uint32_t> previous_sequence_;
};

double readResidentMb() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

// Holds the session's write lock for two seconds.
void stallDisk(const Path& session, Milliseconds delay) {
  std::this_thread::sleep_for(delay);
  SQLite::Database database(session, SQLite::OPEN_READWRITE, 5000);
  database.exec("BEGIN IMMEDIATE");
  std::this_thread::sleep_for(std::chrono::seconds(2));
  database.exec("ROLLBACK");
}

// The first cycle of targets is the calibration, and the measurement follows. GAZEWRIGHT_CAMERA_SECONDS sets its
// duration.
void cameraToDisk(benchmark::State& state) {
  const char* requested_seconds = std::getenv("GAZEWRIGHT_CAMERA_SECONDS");
  const double seconds = std::max(requested_seconds ? std::stod(requested_seconds) : 10, 5.0);
  const std::vector<tracker::GreyImage> frames = renderFrames();
  const std::size_t total_frame_count = frames.size() + static_cast<std::size_t>(seconds * kRateHz);
  std::vector<double> latencies_ms(total_frame_count, 1e9);  // A dropped frame never becomes a sample.
  const TemporaryDirectory temporary_directory;
  const Path path =
      SessionFile::create(temporary_directory.getPath(), {makeSessionHeader("bench", 1, {SourceKind::Camera, "0"})});
  SessionWriter writer(path);

  for (auto _ : state) {
    const double start_ms = getMonotonicMs() + 300;
    const auto source = tracker::openCameraSource(
        [&] { return std::make_unique<RealTimeCamera>(frames, start_ms, latencies_ms); }, {.rate_hz = kRateHz});
    std::vector<tracker::TargetFrames> targets(kTargetCount);
    std::future<void> stall;
    double initial_mb = 0;
    for (std::size_t sample_count = 0; sample_count < total_frame_count;) {
      std::this_thread::sleep_for(Milliseconds(1000.0 / 60));  // The display loop's period.
      benchmark::DoNotOptimize(source->getStatus());
      for (const tracker::SourceSample& source_sample : source->readSamples(getMonotonicMs())) {
        if (sample_count >= frames.size()) {
          writer.add(source_sample.gaze, source_sample.eye);
        } else {
          targets[sample_count / kFramesPerTarget].target_px = getTargetDeg(sample_count / kFramesPerTarget) * 40;
          targets[sample_count / kFramesPerTarget].frames.push_back(*source_sample.eye);
        }
        if (++sample_count != frames.size()) continue;
        if (!source->fitCalibration(targets)) state.SkipWithError("the calibration failed");
        stall = std::async(std::launch::async, stallDisk, path, Milliseconds(seconds * 1000 / 3));
        initial_mb = readResidentMb();
      }
    }
    stall.get();
    if (!writer.flushToDisk()) state.SkipWithError("the recording was not written");
    state.counters["memory_growth_mb"] = readResidentMb() - initial_mb;
    state.counters["dropped"] = static_cast<double>(source->getStatus().dropped_count);
  }

  const std::vector<GazeSample> stored = SessionFile(path, SessionFile::Mode::Read).readGaze();
  state.counters["stored"] = static_cast<double>(stored.size());
  state.counters["with_gaze"] = static_cast<double>(
      std::ranges::count_if(stored, [](const GazeSample& sample) { return sample.position_px.has_value(); }));
  latencies_ms.erase(latencies_ms.begin(), latencies_ms.begin() + std::ssize(frames));
  state.counters["latency_median_ms"] = computeMedian(latencies_ms);
  state.counters["latency_p99_ms"] = computeQuantile(latencies_ms, 0.99);
}
BENCHMARK(cameraToDisk)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gazewright
