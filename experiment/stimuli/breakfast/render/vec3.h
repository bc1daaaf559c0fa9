#pragma once

#include <QVector2D>
#include <QVector3D>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace gazewright::experiment::breakfast {

// Table positions are in centimetres: x to the right, y away from the viewer and z up. Colours are linear intensities,
// and a pixel value is their square root. dot, normalize, saturate, mix and smoothstep follow shading-language naming.
using Vec3 = QVector3D;
using Vec2 = QVector2D;

inline constexpr float kTwoPi = 2 * std::numbers::pi_v<float>;

// The camera is orthographic, 50 degrees above the table, so an object's projection is independent of its position.
inline constexpr Vec3 kToCamera{0, -0.642788F, 0.766044F};

// Returns the image position in centimetres, with y pointing down.
[[nodiscard]] constexpr Vec2 projectToImage(Vec3 position) {
  return {position.x(), position.z() * kToCamera.y() - position.y() * kToCamera.z()};
}

[[nodiscard]] constexpr float dot(Vec3 a, Vec3 b) { return Vec3::dotProduct(a, b); }
// Qt's length functions guard against overflow, which is too slow for per-pixel use.
[[nodiscard]] inline Vec3 normalize(Vec3 a) { return a * (1 / std::sqrt(dot(a, a) + 1e-24F)); }
[[nodiscard]] inline float computeLength(float x, float y) { return std::sqrt(x * x + y * y); }
[[nodiscard]] constexpr float saturate(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

template <typename Value>
[[nodiscard]] constexpr Value mix(Value a, Value b, float weight_b) {
  return a + (b - a) * weight_b;
}

// Returns a smooth transition from 0 at `from` to 1 at `to`. `to` may be less than `from`.
[[nodiscard]] constexpr float smoothstep(float from, float to, float value) {
  const float t = saturate((value - from) * (1 / (to - from)));
  return t * t * (3 - 2 * t);
}

[[nodiscard]] constexpr Vec3 makeGrey(float intensity) { return {intensity, intensity, intensity}; }

// Returns the linear colour of the pixel `value` 0xRRGGBB.
[[nodiscard]] constexpr Vec3 decodeRgb(unsigned value) {
  const Vec3 root = Vec3(value >> 16 & 255, value >> 8 & 255, value & 255) * (1.0F / 255);
  return root * root;
}

[[nodiscard]] inline Vec3 computeSqrt(Vec3 a) { return {std::sqrt(a.x()), std::sqrt(a.y()), std::sqrt(a.z())}; }

// Returns an opaque pixel from `channels` of 0 to 255, each quantised into 256 equal bins.
[[nodiscard]] inline unsigned packPixel(Vec3 channels) {
  const auto to_byte = [](float value) {
    return static_cast<unsigned>(std::min(static_cast<int>(value * (256.0F / 255)), 255));
  };
  return 0xff000000 | to_byte(channels.x()) << 16 | to_byte(channels.y()) << 8 | to_byte(channels.z());
}

}  // namespace gazewright::experiment::breakfast
