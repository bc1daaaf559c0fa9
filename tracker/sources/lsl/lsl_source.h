#pragma once

#include <memory>
#include <string>

#include "core/geometry/screen.h"
#include "core/study/device_settings.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::tracker {

// Records the gaze of the LSL stream at `address` (see LslInlet). Throws an Error with the remedy if the stream is not
// found or not understood. After a disconnection, it reconnects to the stream with that name on the same host.
[[nodiscard]] std::unique_ptr<GazeSource> connectToLslStream(const std::string& address, const DeviceSettings& devices,
                                                             const ScreenGeometry& screen);

}  // namespace gazewright::tracker
