#pragma once

#include <memory>

#include "tracker/sources/gaze_source.h"
#include "tracker/sources/network_address.h"

namespace gazewright::tracker {

inline constexpr int kOpenGazePort = 4242;

// Connects to a Gazepoint tracker over Open Gaze. Unless `calibrates`, the calibration in Gazepoint Control is only
// validated. Throws Error if the first connection fails; later disconnections trigger a reconnection.
[[nodiscard]] std::unique_ptr<GazeSource> connectToOpenGazeServer(const NetworkAddress& address, Size screen_px,
                                                                  bool calibrates);

}  // namespace gazewright::tracker
