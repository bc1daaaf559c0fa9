#include "tracker/sources/camera_source.h"

#include <format>

#include "core/base/clock.h"
#include "tracker/cameras/camera_entry.h"
#include "tracker/cameras/camera_stream.h"
#include "tracker/cameras/camera_tuner.h"
#include "tracker/cameras/video_recorder.h"
#include "tracker/sources/eye_tracker.h"
#include "tracker/sources/frame_monitor.h"
#include "tracker/sources/live_source.h"

namespace gazewright::tracker {
namespace {

class CameraCapture final : public LiveDevice {
 public:
  CameraCapture(std::function<std::unique_ptr<Camera>()> open_camera, CameraSettings settings)
      : LiveDevice(SampleQueue::DeviceType::Camera, settings.rate_hz),
        open_camera_(std::move(open_camera)),
        settings_(std::move(settings)) {
    openDevice();
  }

  void runLoop(const std::stop_token& stop_token) override {
    LiveDevice::runLoop(stop_token);
    setVideoRecorder(nullptr, 0);
  }

  [[nodiscard]] EyeTracker& getTracker() { return tracker_; }
  [[nodiscard]] const std::shared_ptr<CameraSetup>& getSetup() const { return setup_; }

  void setVideoRecorder(std::unique_ptr<VideoRecorder> recorder, double clock_offset_ms) {
    const std::scoped_lock lock(recorder_mutex_);
    recorder_.swap(recorder);
    clock_offset_ms_ = clock_offset_ms;
  }

  [[nodiscard]] std::string getVideoWarning() const {
    const std::scoped_lock lock(recorder_mutex_);
    return recorder_ ? recorder_->getWarning() : "";
  }

 private:
  void openDevice() override {
    const bool is_reconnection = format_.has_value();
    format_ = stream_.emplace(open_camera_(), settings_, format_).getFormat();
    // Some cameras reset their controls when a stream starts, so the controls are set afterwards.
    tuner_.emplace(stream_->getCamera(), format_->mode);
    if (!is_reconnection) {
      setup_->updateRequest([&](CameraSetupRequest& request) { request = tuner_->convertSettings(settings_); });
      setup_->publishStatus(tuner_->getStatus(), {});
    } else if (const CameraSetupStatus previous = setup_->getStatus(); previous.phase == CameraSetupPhase::Locked) {
      tuner_->restoreLock(previous);
      stream_->discardQueuedFrames();
    }
    frame_monitor_.emplace(format_->mode.rate_hz);
    getQueue().setRate(format_->mode.rate_hz);
  }

  void pollDevice() override {
    constexpr double kIdleTimeoutMs = 4000;
    if (const std::optional<CameraFrame> frame = stream_->readFrame(kPollTimeout)) {
      processFrame(*frame);
    } else if (getQueue().handleIdle(getMonotonicMs()) > kIdleTimeoutMs) {
      throw Error("no frame received for {} ms. Reconnect the camera", formatValue(kIdleTimeoutMs));
    }
  }

  void closeDevice() override {
    if (stream_) format_ = stream_->getFormat();
    tuner_.reset();
    stream_.reset();
  }

  [[nodiscard]] std::string formatDisconnectionAlarm(std::string_view cause) const override {
    return std::format("The camera is disconnected: {}.", cause);
  }

  void processFrame(const CameraFrame& frame) {
    const double now_ms = getMonotonicMs();
    const std::optional<double> time_ms = getQueue().assignTimestamp(frame.sequence, frame.time_ms, now_ms);
    if (!time_ms) return;
    frame_monitor_->addFrame(*time_ms, frame.image);
    std::optional<Ellipse> pupil;
    if (frame.image.empty() || frame_monitor_->isFrozen()) {
      getQueue().addLostSample(*time_ms);
    } else {
      SourceSample sample = tracker_.trackFrame(*time_ms, frame.image);
      if (sample.eye) pupil = sample.eye->first.pupil;
      getQueue().addSample(std::move(sample), now_ms);
      const std::scoped_lock lock(recorder_mutex_);
      if (recorder_) recorder_->addFrame(*time_ms + clock_offset_ms_, frame.image);
    }
    if (std::string alarm = frame_monitor_->getAlarm(); !alarm.empty()) getQueue().raiseAlarm(std::move(alarm), now_ms);
    if (!is_setup_finished_) advanceSetup({*time_ms, getMonotonicMs(), frame.image, pupil});
  }

  void advanceSetup(const TunerFrame& frame) {
    const CameraSetupRequest request = setup_->getRequest();
    tuner_->processFrame(frame, request);
    setup_->publishStatus(tuner_->getStatus(), request);
    is_setup_finished_ = setup_->getFinalValues().has_value();
    if (is_setup_finished_) stream_->lockBitDepth();
  }

  std::function<std::unique_ptr<Camera>()> open_camera_;
  CameraSettings settings_;
  EyeTracker tracker_;  // Constructed before the stream starts, so that it delays no frame.
  std::optional<CameraStream> stream_;
  std::optional<CameraTuner> tuner_;  // Refers to the camera of `stream_`.
  std::optional<StreamFormat> format_;
  std::shared_ptr<CameraSetup> setup_ = std::make_shared<CameraSetup>();
  bool is_setup_finished_ = false;
  std::optional<FrameMonitor> frame_monitor_;
  mutable std::mutex recorder_mutex_;  // Guards the members below.
  std::unique_ptr<VideoRecorder> recorder_;
  double clock_offset_ms_ = 0;
};

class CameraSource final : public LiveSource {
 public:
  explicit CameraSource(const std::shared_ptr<CameraCapture>& capture)
      : LiveSource(capture, SetupRequirement::Calibration), capture_(capture) {}

  [[nodiscard]] SourceStatus getStatus() const override {
    SourceStatus status = LiveSource::getStatus();
    if (status.alarm.empty()) status.alarm = capture_->getVideoWarning();
    if (status.is_connected) {
      SourceStatus tracker_status = capture_->getTracker().getStatus();
      status.eye_image = std::move(tracker_status.eye_image);
      status.eye = std::move(tracker_status.eye);
      status.second_eye = std::move(tracker_status.second_eye);
      status.head = tracker_status.head;
    }
    status.camera_setup = capture_->getSetup();
    status.locked_camera = status.camera_setup->getFinalValues();
    return status;
  }

  [[nodiscard]] EyeTracker* getEyeTracker() override { return &capture_->getTracker(); }

  std::optional<std::string> fitCalibration(std::span<const TargetFrames> targets) override {
    return capture_->getTracker().fitCalibration(targets);
  }

  void startVideoRecording(const Path& file_stem, double clock_offset_ms) override {
    capture_->setVideoRecorder(std::make_unique<VideoRecorder>(file_stem), clock_offset_ms);
  }

 private:
  std::shared_ptr<CameraCapture> capture_;
};

}  // namespace

std::unique_ptr<GazeSource> openCameraSource(const std::function<std::unique_ptr<Camera>()>& open_camera,
                                             const CameraSettings& settings) {
  settings.validate();
  constexpr std::chrono::seconds kOpenTimeout{15};
  const auto capture = makeLiveDevice<CameraCapture>(kOpenTimeout, open_camera, settings);
  if (!capture) throw Error("timed out after {} s opening the camera. Reconnect it", kOpenTimeout.count());
  return std::make_unique<CameraSource>(capture);
}

std::unique_ptr<GazeSource> openCameraSource(const std::string& spec, const CameraSettings& settings) {
  // A reconnected camera may get a new number, and another camera may take its old one. The first stable source name is
  // retained, because a name resolved while an identical camera is disconnected would match that camera too.
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): false positive on memory owned by a std::function.
  return openCameraSource(
      [spec, source = std::optional<std::string>()]() mutable {
        OpenedCamera opened = openCamera(source.value_or(spec));
        if (!source) source = opened.source;
        return std::move(opened.camera);
      },
      settings);
}

}  // namespace gazewright::tracker
