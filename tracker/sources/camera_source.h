#pragma once

#include <functional>
#include <memory>

#include "core/study/camera_settings.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::tracker {

class Camera;

// Tracks the eye in a camera's frames on a background thread. `spec` is camera:N, usb:VID:PID or a source from
// listCameras. The features and the status image are in pixels of the region in `settings`. Opening throws an
// Error that includes the remedy. Exposure and gain follow the image until SourceStatus::camera_setup ends the set-up.
// A disconnected camera is reopened with the same mode, exposure,
// gain, focus and calibration.
[[nodiscard]] std::unique_ptr<GazeSource> openCameraSource(const std::string& spec, const CameraSettings& settings);

// Overload for any Camera. `open_camera` is called again, on another thread, after each disconnection.
[[nodiscard]] std::unique_ptr<GazeSource> openCameraSource(const std::function<std::unique_ptr<Camera>()>& open_camera,
                                                           const CameraSettings& settings);

}  // namespace gazewright::tracker
