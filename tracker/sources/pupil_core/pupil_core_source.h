#pragma once

#include <memory>

#include "core/study/device_settings.h"
#include "tracker/sources/gaze_source.h"
#include "tracker/sources/network_address.h"

namespace gazewright::tracker {

// Records the gaze on the surface that Pupil Capture has defined from the tags of surface_tags.h, and the diameter of
// each pupil. Throws Error if the first connection fails; later disconnections trigger a reconnection.
[[nodiscard]] std::unique_ptr<GazeSource> connectToPupilCapture(const NetworkAddress& address,
                                                                const DeviceSettings& devices, Size screen_px);

}  // namespace gazewright::tracker
