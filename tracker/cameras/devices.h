#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/table.h"
#include "core/geometry/point.h"
#include "core/study/camera_settings.h"

namespace gazewright::tracker {

struct CameraMode {
  PixelFormat format = PixelFormat::Any;
  Size size_px;
  double rate_hz = 0;

  friend bool operator==(const CameraMode&, const CameraMode&) = default;
};

struct CameraDevice {
  std::string source;  // Identifies the camera by serial number, or else by port, so it is stable across restarts.
  std::string alias;   // camera:N or usb:VID:PID.
  std::string name;
  std::string error_message;  // Why the camera cannot be opened, with the remedy; empty if it can.
  std::vector<CameraMode> modes;
};

// Returns the V4L2 cameras, then the direct USB cameras; most cameras appear as both. Never detaches a driver or
// interrupts a stream. A continuous range of sizes or rates is listed by its bounds and the value of `settings`.
[[nodiscard]] std::vector<CameraDevice> listCameras(const CameraSettings& settings = {});

// Returns the mode in which the camera `spec` will open, without starting it. Throws Error if it is unavailable or has
// no mode for `settings`.
[[nodiscard]] CameraMode predictCameraMode(const std::string& spec, const CameraSettings& settings);

// Writes a row for each mode, and one without a mode for a camera that cannot be opened.
void writeCameraTable(std::span<const CameraDevice> devices, TableSink& sink);

// Calls `on_change` on a background thread shortly after a USB device is connected or disconnected. Does nothing if USB
// is unavailable.
class DeviceWatcher {
 public:
  explicit DeviceWatcher(std::function<void()> on_change);
  ~DeviceWatcher();

 private:
  class HotplugMonitor;
  std::unique_ptr<HotplugMonitor> hotplug_;
};

}  // namespace gazewright::tracker
