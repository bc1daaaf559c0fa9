#pragma once

#include "core/base/files.h"
#include "tracker/cameras/camera_entry.h"

namespace gazewright::tracker {

// Returns an entry for each /dev/videoN in `sysfs_class`, sorted by N. Opens no device.
[[nodiscard]] std::vector<CameraEntry> findV4l2Cameras(const Path& sysfs_class = "/sys/class/video4linux");

}  // namespace gazewright::tracker
