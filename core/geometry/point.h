#pragma once

#include <cmath>
#include <numbers>

namespace gazewright::inline core {

// A 2D position or offset. In image and screen coordinates, y points down and (0, 0) is the centre of the top-left
// pixel.
struct Point {
  double x = 0;
  double y = 0;

  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
  friend constexpr Point operator/(Point a, double divisor) { return {a.x / divisor, a.y / divisor}; }
  constexpr Point& operator+=(Point other) { return *this = *this + other; }
  friend constexpr bool operator==(Point, Point) = default;
};

// Returns the centre of the pixel that contains `position`.
[[nodiscard]] inline Point roundToPixel(Point position) {
  return {std::floor(position.x + 0.5), std::floor(position.y + 0.5)};
}

inline constexpr int kMaxImageSidePx = 16384;

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr Point getCentre() const { return {(width - 1) / 2.0, (height - 1) / 2.0}; }
  // Returns whether the pixel nearest to `point` is in bounds.
  [[nodiscard]] constexpr bool contains(Point point) const {
    return point.x >= -0.5 && point.y >= -0.5 && point.x < width - 0.5 && point.y < height - 0.5;
  }
  friend constexpr bool operator==(Size, Size) = default;
};

[[nodiscard]] constexpr double square(double value) { return value * value; }
[[nodiscard]] constexpr double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
[[nodiscard]] constexpr double squaredNorm(Point a) { return dot(a, a); }
[[nodiscard]] inline double norm(Point a) { return std::sqrt(squaredNorm(a)); }
[[nodiscard]] inline double distance(Point a, Point b) { return norm(a - b); }
[[nodiscard]] constexpr double toRadians(double angle_deg) { return angle_deg * std::numbers::pi / 180; }
[[nodiscard]] constexpr double toDegrees(double angle_rad) { return angle_rad * 180 / std::numbers::pi; }

// Returns the unit vector at `angle_rad` from the x axis towards the y axis.
[[nodiscard]] inline Point makeUnitVector(double angle_rad) { return {std::cos(angle_rad), std::sin(angle_rad)}; }

// Rotate `a` by the angle of the unit vector `rotation`, and by the negative of that angle.
[[nodiscard]] constexpr Point rotatePoint(Point a, Point rotation) {
  return {a.x * rotation.x - a.y * rotation.y, a.x * rotation.y + a.y * rotation.x};
}
[[nodiscard]] constexpr Point rotatePointInverse(Point a, Point rotation) {
  return rotatePoint(a, {rotation.x, -rotation.y});
}

struct Ellipse {
  Point centre;
  double major = 0;  // Full axis lengths, not semi-axes.
  double minor = 0;
  double angle_deg = 0;  // Orientation of the major axis.

  // Returns the boundary point at the parametric angle `phase_rad`, from 0 to 2 pi.
  [[nodiscard]] Point getBoundaryPoint(double phase_rad) const {
    const Point unit = makeUnitVector(phase_rad);
    return centre + rotatePoint({unit.x * major / 2, unit.y * minor / 2}, makeUnitVector(toRadians(angle_deg)));
  }
  friend constexpr bool operator==(const Ellipse&, const Ellipse&) = default;
};

}  // namespace gazewright::inline core
