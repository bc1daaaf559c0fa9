#pragma once

#include <optional>
#include <span>
#include <string>

#include "tracker/cameras/devices.h"

namespace gazewright::tracker {

inline constexpr const char* kNoSupportedFormatMessage =
    "the camera supports none of the formats grey, YUYV, UYVY, NV12, Y10, Y16 and MJPEG. Use another camera";

// For example "grey 640 x 480 at 60 Hz".
[[nodiscard]] std::string formatCameraMode(const CameraMode& mode);

// Returns whether `a_hz` is within 2% of `b_hz`, so that 59.94 Hz matches 60 Hz.
[[nodiscard]] bool isSameRate(double a_hz, double b_hz);

// Returns `max_hz` and `min_hz`, and `requested_hz` if it lies strictly between them.
[[nodiscard]] std::vector<double> listRatesInRange(double min_hz, double max_hz, double requested_hz);

// Returns the mode of `settings`; an unset size defaults to 640 x 480.
[[nodiscard]] CameraMode getRequestedMode(const CameraSettings& settings);

// Among the `modes` that match `settings` and contain its region, returns one with the lowest rate of at least
// `settings.rate_hz`: the closest to the requested size, then the first in the order of PixelFormat. Throws an Error
// that lists the available modes if none matches.
[[nodiscard]] CameraMode selectMode(std::span<const CameraMode> modes, const CameraSettings& settings);

// Returns the message with which selectMode would throw, or nullopt if it succeeds.
[[nodiscard]] std::optional<std::string> findModeError(std::span<const CameraMode> modes,
                                                       const CameraSettings& settings);
// Returns the label of the default choice, for example "Automatic: grey 640 x 480 at 120 Hz".
[[nodiscard]] std::string formatModeChoice(std::span<const CameraMode> modes, const CameraSettings& settings);

}  // namespace gazewright::tracker
