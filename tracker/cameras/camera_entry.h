#pragma once

#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

// A connected camera that has not been opened.
struct CameraEntry {
  std::string alias;
  std::string serial_source;  // Empty without a serial number.
  std::string port_source;
  std::string usb_port;  // For example 1-2.3; empty for a non-USB device.
  std::string name;
  std::string error_message;  // An error that is known without opening the device.
  // Like Camera::listModes, without affecting the driver or a running stream. Throws Error if the camera cannot be
  // opened.
  std::function<std::vector<CameraMode>(const CameraMode& requested)> probe_modes;
  std::function<std::unique_ptr<Camera>()> open_camera;
};

// Thrown for a device file without video capture, such as a camera's metadata node.
class NotACameraError : public Error {
 public:
  using Error::Error;
};

// Returns the ASCII letters and digits of `serial`, for use in a source name.
[[nodiscard]] std::string makeSerialId(std::string_view serial);

struct OpenedCamera {
  std::string source;  // A stable name that identifies this camera on reconnection.
  std::unique_ptr<Camera> camera;
};

// `spec` is the source or the alias of a listed camera.
[[nodiscard]] OpenedCamera openCamera(const std::string& spec);

}  // namespace gazewright::tracker
