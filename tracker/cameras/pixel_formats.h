#pragma once

#include <cstdint>
#include <vector>

#include "tracker/cameras/camera.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

inline constexpr int kMinY16BitDepth = 10;

// Returns the luminance of `frame` in a new image, which is empty if `frame` is truncated, corrupt or not of the size
// of `mode`. Y16 values are scaled from `y16_bit_depth` bits, and saturate beyond them.
[[nodiscard]] GreyImage decodeFrame(const RawFrame& frame, const CameraMode& mode, int y16_bit_depth = 16);

// A Y16 camera may use only the low bits, and does not report how many. Returns the smallest even bit depth, at least
// kMinY16BitDepth, that holds every value of `frame`.
[[nodiscard]] int measureY16BitDepth(const RawFrame& frame, const CameraMode& mode);

[[nodiscard]] std::vector<std::uint8_t> encodeJpeg(const GreyImage& image, int quality);

}  // namespace gazewright::tracker
