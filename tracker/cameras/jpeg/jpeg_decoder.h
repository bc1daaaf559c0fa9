#pragma once

#include <cstdint>
#include <span>

#include "core/geometry/point.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// Returns the luminance of a sequential JPEG image. The result is empty if the image is not of `size_px`, or if any of
// its pixel data is missing or invalid. Irregular headers, padding and a missing end marker are accepted.
[[nodiscard]] GreyImage decodeJpeg(std::span<const std::uint8_t> bytes, Size size_px);

}  // namespace gazewright::tracker
