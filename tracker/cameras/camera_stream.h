#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "tracker/cameras/camera.h"
#include "tracker/cameras/pixel_formats.h"

namespace gazewright::tracker {

// The format that a reconnected camera must have again, for the calibration to remain valid.
struct StreamFormat {
  CameraMode mode;
  int y16_bit_depth = kMinY16BitDepth;  // Grows with the values of the frames until `is_bit_depth_locked`.
  bool is_bit_depth_locked = false;
};

struct CameraFrame {
  std::uint32_t sequence = 0;
  double time_ms = 0;
  GreyImage image;  // Cropped to the settings' region; empty if the frame was corrupt.
};

// Streams grey frames from a camera.
class CameraStream {
 public:
  // Without `previous_format`, the mode is that of selectMode.
  CameraStream(std::unique_ptr<Camera> camera, CameraSettings settings,
               const std::optional<StreamFormat>& previous_format);

  [[nodiscard]] Camera& getCamera() { return *camera_; }
  [[nodiscard]] const StreamFormat& getFormat() const { return format_; }
  void lockBitDepth() { format_.is_bit_depth_locked = true; }

  // See Camera::readFrame.
  [[nodiscard]] std::optional<CameraFrame> readFrame(std::chrono::milliseconds timeout);
  void discardQueuedFrames();

 private:
  std::unique_ptr<Camera> camera_;
  CameraSettings settings_;
  StreamFormat format_;
};

}  // namespace gazewright::tracker
