#pragma once

#include <optional>
#include <utility>

#include "tracker/cameras/camera_setup.h"
#include "tracker/cameras/control_channel.h"
#include "tracker/cameras/exposure_search.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

struct TunerFrame {
  double capture_ms = 0;
  double now_ms = 0;  // On the same clock. It is later than `capture_ms` by the time that the frame was queued.
  GreyImage image;    // Empty if the frame was corrupt.
  std::optional<Ellipse> pupil;
};

// Sets a streaming camera's exposure and gain from the eye image or as the operator requests, and locks them together
// with the focus. The destructor restores the camera's own automatic modes.
class CameraTuner {
 public:
  CameraTuner(Camera& camera, const CameraMode& mode);

  // Returns the exposure and gain of `settings` in device units. Throws Error if either is unsupported or out of range.
  [[nodiscard]] CameraSetupRequest convertSettings(const CameraSettings& settings) const;
  // Locks a reconnected camera at its `previous` values. Throws Error if it does not accept them.
  void restoreLock(const CameraSetupStatus& previous);

  // A requested lock takes effect once the adjustment has settled, or after a timeout.
  void processFrame(const TunerFrame& frame, const CameraSetupRequest& request);
  [[nodiscard]] const CameraSetupStatus& getStatus() const { return status_; }

 private:
  enum class ResponseTest { Pending, Running, Finished };

  [[nodiscard]] std::optional<ControlState> getExposureRange() const;
  void restartSearch();
  void measureFrame(const TunerFrame& frame);
  void advanceAdjustment();
  void writeControls(double now_ms);
  void lockControls();
  void updateStatus();

  CameraMode mode_;
  bool has_absolute_exposure_;
  AutomaticMode variable_rate_;
  ControlChannel exposure_;
  ControlChannel gain_;
  ControlChannel focus_;
  CameraSetupStatus status_;
  CameraSetupRequest request_;
  std::optional<ExposureSearch> search_;
  // A temporary reduction of the exposure, which shows whether the camera obeys.
  ResponseTest response_test_ = ResponseTest::Pending;
  double brightness_before_test_ = 0;
  std::pair<std::optional<int>, std::optional<int>> written_exposure_and_gain_;
  double next_measurement_ms_ = 0;         // Frames captured earlier may not reflect the last write.
  double automatic_modes_settled_ms_ = 0;  // Of the camera's own modes.
  double lock_deadline_ms_ = 0;
  std::optional<Ellipse> last_pupil_;
  double last_pupil_ms_ = 0;
};

}  // namespace gazewright::tracker
