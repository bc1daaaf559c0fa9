#pragma once

#include "core/base/files.h"
#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

// Opens a camera through the kernel's V4L2 driver. Frames have the kernel's capture timestamps.
[[nodiscard]] std::unique_ptr<Camera> openV4l2Camera(const Path& device_file);

}  // namespace gazewright::tracker
