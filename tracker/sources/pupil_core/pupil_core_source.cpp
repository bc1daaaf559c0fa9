#include "tracker/sources/pupil_core/pupil_core_source.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/clock.h"
#include "tracker/sources/live_source.h"
#include "tracker/sources/pupil_core/pupil_messages.h"
#include "tracker/sources/pupil_core/pupil_remote.h"
#include "tracker/sources/pupil_core/surface_tags.h"
#include "tracker/sources/sample_sequencer.h"

namespace gazewright::tracker {
namespace {

constexpr std::string_view kSurfaceTopic = "surfaces.";
constexpr std::string_view kPupilTopic = "pupil.";

class PupilCoreReceiver final : public LiveDevice {
 public:
  PupilCoreReceiver(NetworkAddress address, std::string surface, Size screen_px)
      : LiveDevice(SampleQueue::DeviceType::Tracker, SampleSequencer::kInitialRateHz,
                   "The scene camera must see at least two of the screen's tags."),
        address_(std::move(address)),
        surface_(std::move(surface)),
        is_surface_chosen_(!surface_.empty()),
        surface_area_(getSurfaceArea(screen_px)) {
    openDevice();
  }

 private:
  void openDevice() override {
    subscriber_ = remote_.emplace(address_).openSubscriber();
    for (const std::string_view topic : {kSurfaceTopic, kPupilTopic}) subscriber_->subscribeToTopic(std::string(topic));
    clock_ = {};
    pupils_ = {};
    last_gaze_ms_.reset();
  }

  void closeDevice() override {
    subscriber_.reset();
    remote_.reset();
  }

  [[nodiscard]] std::string formatDisconnectionAlarm(std::string_view cause) const override {
    return std::format("Pupil Capture is disconnected: {}. Check that it runs, and check the network.", cause);
  }

  void pollDevice() override {
    constexpr int kMaxBatchSize = 10'000;
    remote_->updateClock();
    std::vector<TrackerSample> samples;
    for (int index = 0; index < kMaxBatchSize; ++index) {
      const auto frames = subscriber_->receiveFrames(index == 0 ? kPollTimeout : std::chrono::milliseconds(0));
      if (frames.empty()) break;
      if (frames.size() >= 2) processMessage(frames[0], frames[1], samples);
    }
    const double now_ms = getMonotonicMs();
    if (samples.empty()) return handleMissingGaze(now_ms);
    last_gaze_ms_ = now_ms;
    clock_.alignSamples(samples, remote_->getClockOffsetMs(), now_ms);
    for (const TrackerSample& sample : samples) sequencer_.queueSample(sample, now_ms);
  }

  // Capture publishes nothing for a surface that it does not detect, so silence is no disconnection.
  void handleMissingGaze(double now_ms) {
    constexpr double kFirstGazeTimeoutMs = 1000;
    if (getQueue().handleIdle(now_ms) < kFirstGazeTimeoutMs || last_gaze_ms_) return;
    getQueue().raiseAlarm(
        is_surface_chosen_ && !other_surface_.empty()
            ? std::format(R"(Pupil Capture reports the surface "{}", but not "{}".)", other_surface_, surface_)
            : "Pupil Capture reports no gaze on a surface. Calibrate in Capture, and add a surface in its Surface "
              "Tracker "
              "while the scene camera sees the four tags.",
        now_ms);
  }

  void processMessage(std::string_view topic, std::string_view payload, std::vector<TrackerSample>& samples) {
    // The 3D detector repeats each frame of the 2D detector.
    if (topic.starts_with(kPupilTopic) && !topic.ends_with(".3d")) addPupil(payload);
    if (!topic.starts_with(kSurfaceTopic)) return;
    const std::string_view name = topic.substr(kSurfaceTopic.size());
    if (surface_.empty()) surface_ = name;
    if (name != surface_) return handleOtherSurface(name);
    for (const SurfaceGaze& gaze : parseSurfaceGaze(payload)) samples.push_back(makeSample(gaze));
  }

  void handleOtherSurface(std::string_view name) {
    other_surface_ = name;
    if (is_surface_chosen_) return;
    getQueue().raiseAlarm(
        std::format(R"(Pupil Capture reports the surfaces "{0}" and "{1}"; "{0}" is recorded. If that is )"
                    "not the screen, stop and start again with the surface's name.",
                    surface_, other_surface_),
        getMonotonicMs());
  }

  void addPupil(std::string_view payload) {
    constexpr std::size_t kMaxPupilCount = 400;  // 2 s at the eye cameras' highest rate.
    const std::optional<PupilDatum> pupil = parsePupilDatum(payload);
    if (!pupil) return;
    std::deque<PupilDatum>& history = pupils_[std::to_underlying(pupil->eye)];
    if (!history.empty() && pupil->time_ms < history.back().time_ms) history.clear();
    history.push_back(*pupil);
    if (history.size() > kMaxPupilCount) history.pop_front();
  }

  // Returns the diameter in the frame of `eye` that is nearest to `time_ms`.
  [[nodiscard]] std::optional<double> findDiameterPx(Eye eye, double time_ms) const {
    constexpr double kMaxDistanceMs = 20;
    const std::deque<PupilDatum>& history = pupils_[std::to_underlying(eye)];
    const auto compute_distance_ms = [&](const PupilDatum& pupil) { return std::abs(pupil.time_ms - time_ms); };
    const auto nearest = std::ranges::min_element(history, {}, compute_distance_ms);
    return nearest != history.end() && compute_distance_ms(*nearest) <= kMaxDistanceMs ? nearest->diameter_px
                                                                                       : std::nullopt;
  }

  [[nodiscard]] TrackerSample makeSample(const SurfaceGaze& gaze) const {
    TrackerSample sample{gaze.time_ms};
    for (const Eye eye : {Eye::Left, Eye::Right}) sample[eye].pupil_size = findDiameterPx(eye, gaze.time_ms);
    if (!gaze.position) return sample;
    sample[Eye::Mean].position = sample[gaze.eye].position =
        Point{surface_area_.left() - 0.5 + gaze.position->x * surface_area_.width(),
              surface_area_.top() - 0.5 + (1 - gaze.position->y) * surface_area_.height()};
    return sample;
  }

  NetworkAddress address_;
  std::string surface_;  // Unless `is_surface_chosen_`, the first that Capture reports.
  bool is_surface_chosen_;
  std::string other_surface_;
  QRect surface_area_;
  std::optional<PupilRemote> remote_;
  std::unique_ptr<ZmqSocket> subscriber_;
  RemoteClock clock_;
  std::array<std::deque<PupilDatum>, 3> pupils_;  // Indexed by Eye.
  std::optional<double> last_gaze_ms_;            // Of this connection.
  SampleSequencer sequencer_{getQueue()};
};

class PupilCoreSource final : public LiveSource {
 public:
  using LiveSource::LiveSource;

  [[nodiscard]] bool needsSurfaceTags() const override { return true; }
};

}  // namespace

std::unique_ptr<GazeSource> connectToPupilCapture(const NetworkAddress& address, const DeviceSettings& devices,
                                                  Size screen_px) {
  using Requirement = GazeSource::SetupRequirement;
  try {
    return std::make_unique<PupilCoreSource>(std::make_shared<PupilCoreReceiver>(address, devices.surface, screen_px),
                                             devices.calibrate ? Requirement::Correction : Requirement::Validation);
  } catch (const Error& error) {
    throw Error("{}", formatPupilConnectionError(address, error.what()));
  }
}

}  // namespace gazewright::tracker
