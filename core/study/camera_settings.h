#pragma once

#include <optional>
#include <string>

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// In order of preference.
enum class PixelFormat { Any, Grey, Yuyv, Uyvy, Nv12, Y10, Y16, Mjpeg };
inline constexpr EnumNames<PixelFormat, 8> kPixelFormats{
    {"any", "grey", "yuyv", "uyvy", "nv12", "y10", "y16", "mjpeg"}};

// The [camera] section of study.toml. An unset exposure or gain is set from the eye image during set-up.
struct CameraSettings {
  std::string source;  // The source last selected in the GUI, by serial number or port.
  PixelFormat format = PixelFormat::Any;
  std::optional<int> width_px;
  std::optional<int> height_px;
  double rate_hz = 60;  // The minimum: the slowest mode that reaches it is selected.
  std::optional<double> exposure_ms;
  std::optional<int> gain;  // In device-specific units.
  // The region of interest for eye detection.
  int region_left_px = 0;
  int region_top_px = 0;
  std::optional<int> region_width_px;
  std::optional<int> region_height_px;
  bool record_video = false;

  void validate() const;
  friend bool operator==(const CameraSettings&, const CameraSettings&) = default;
};

// The mode and the control values with which a camera recorded. A control that the camera lacks is nullopt.
struct LockedCamera {
  PixelFormat format = PixelFormat::Any;
  int width_px = 0;
  int height_px = 0;
  double rate_hz = 0;
  std::optional<double> exposure_ms;  // Also nullopt if the driver does not define the unit of `exposure`.
  std::optional<int> exposure;        // This and the following are in device units.
  std::optional<int> gain;
  std::optional<int> focus;
  std::string warning;  // Names the controls that the camera rejected or ignored; empty if there are none.

  friend bool operator==(const LockedCamera&, const LockedCamera&) = default;
};

// For example "grey 640 x 480 at 120 Hz, exposure 4.2 ms, gain 16".
[[nodiscard]] std::string formatLockedCamera(const LockedCamera& camera);

}  // namespace gazewright::inline core
