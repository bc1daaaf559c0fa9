#include "core/study/camera_settings.h"

#include <format>

namespace gazewright::inline core {

void CameraSettings::validate() const {
  requireOption(rate_hz >= 15 && rate_hz <= 400, "rate_hz", rate_hz, "must be from 15 to 400");
  for (const auto& [name, value_px] :
       {std::pair("width_px", width_px), std::pair("height_px", height_px),
        std::pair("region_width_px", region_width_px), std::pair("region_height_px", region_height_px)}) {
    if (value_px) requireOption(*value_px >= 32 && *value_px <= 8192, name, *value_px, "must be from 32 to 8192");
  }
  for (const auto& [name, value_px] :
       {std::pair("region_left_px", region_left_px), std::pair("region_top_px", region_top_px)}) {
    requireOption(value_px >= 0 && value_px <= 8192, name, value_px, "must be from 0 to 8192");
  }
  if (exposure_ms) {
    requireOption(*exposure_ms > 0 && *exposure_ms <= 1000 / rate_hz, "exposure_ms", *exposure_ms,
                  "must be positive and at most the frame period, 1000 / rate_hz");
  }
}

std::string formatLockedCamera(const LockedCamera& camera) {
  std::string text = std::format("{} {} x {} at {:.4g} Hz", kPixelFormats[camera.format], camera.width_px,
                                 camera.height_px, camera.rate_hz);
  if (camera.exposure_ms) {
    text += std::format(", exposure {:g} ms", *camera.exposure_ms);
  } else if (camera.exposure) {
    text += std::format(", exposure {} (device units)", *camera.exposure);
  }
  if (camera.gain) text += std::format(", gain {}", *camera.gain);
  if (camera.focus) text += std::format(", focus {}", *camera.focus);
  return text;
}

}  // namespace gazewright::inline core
