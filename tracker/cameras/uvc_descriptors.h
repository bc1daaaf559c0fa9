#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tracker/cameras/devices.h"

namespace gazewright::tracker {

// Returns the modes in the class `descriptors` of a video streaming interface, skipping truncated and unknown entries.
// libuvc also parses them, but only after detaching the kernel driver.
[[nodiscard]] std::vector<CameraMode> parseUvcModes(std::span<const std::uint8_t> descriptors, double requested_hz);

// The result of a stream negotiation.
struct UvcStreamSelection {
  int format_index = 0;
  int frame_index = 0;
  std::uint32_t interval_100ns = 0;
};

// Returns the mode that `selection` denotes, or nullopt if it is not a supported one of `descriptors`.
[[nodiscard]] std::optional<CameraMode> findUvcMode(std::span<const std::uint8_t> descriptors,
                                                    const UvcStreamSelection& selection);

}  // namespace gazewright::tracker
