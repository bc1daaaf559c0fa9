#pragma once

#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

struct UvcAddress {
  std::string alias;
  int bus = 0;
  int address = 0;
  std::vector<std::uint8_t> stream_descriptors;
};

// Opens a camera through libuvc, which detaches the kernel driver until the camera is closed. libuvc provides no
// capture times, so frames are timestamped on arrival.
[[nodiscard]] std::unique_ptr<Camera> openUvcCamera(const UvcAddress& address);

}  // namespace gazewright::tracker
