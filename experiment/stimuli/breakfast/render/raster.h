#pragma once

#include <array>
#include <limits>

#include "experiment/stimuli/breakfast/render/vec3.h"

namespace gazewright::experiment::breakfast {

// The axis-aligned bounding box of a set of points.
struct Bounds {
  Vec2 min_corner{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
  Vec2 max_corner = -min_corner;

  void includePoint(Vec2 point) {
    min_corner = {std::min(min_corner.x(), point.x()), std::min(min_corner.y(), point.y())};
    max_corner = {std::max(max_corner.x(), point.x()), std::max(max_corner.y(), point.y())};
  }
};

// A triangle on a grid with cells at integer x and y. Each corner's z is a value to interpolate.
class RasterTriangle {
 public:
  RasterTriangle(Vec3 a, Vec3 b, Vec3 c) : a_(a), ab_(b - a), ac_(c - a), corners_{a, b, c} {}

  // Returns whether the winding is anticlockwise when y points down.
  [[nodiscard]] bool isFrontFacing() const { return computeDoubledArea() < 0; }

  // Returns the barycentric weights of the second and third corners at (`x`, `y`).
  [[nodiscard]] Vec2 computeBarycentric(float x, float y) const {
    const Vec2 offset(x - a_.x(), y - a_.y());
    return Vec2(offset.x() * ac_.y() - offset.y() * ac_.x(), offset.y() * ab_.x() - offset.x() * ab_.y()) *
           (1 / computeDoubledArea());
  }

  // Calls visit(x, y, value) for each covered cell. Triangles that share an edge neither overlap nor leave a gap. The
  // corners' x and y must be positive.
  template <typename Visitor>
  void forEachCell(Visitor visit) const {
    auto [top, middle, bottom] = corners_;
    if (middle.y() < top.y()) std::swap(top, middle);
    if (bottom.y() < middle.y()) std::swap(middle, bottom);
    if (middle.y() < top.y()) std::swap(top, middle);
    for (int y = getNextCell(top.y()); y < getNextCell(bottom.y()); ++y) {
      Vec3 left = intersectScanline(top, bottom, y);
      Vec3 right =
          y < getNextCell(middle.y()) ? intersectScanline(top, middle, y) : intersectScanline(middle, bottom, y);
      if (right.x() < left.x()) std::swap(left, right);
      const float z_gradient = (right.z() - left.z()) / (right.x() - left.x());
      const int end = getNextCell(right.x());
      for (int x = getNextCell(left.x()); x < end; ++x) visit(x, y, left.z() + z_gradient * (x - left.x()));
    }
  }

 private:
  static int getNextCell(float coordinate) { return static_cast<int>(coordinate) + 1; }
  static Vec3 intersectScanline(Vec3 from, Vec3 to, int y) {
    return mix(from, to, (y - from.y()) / (to.y() - from.y()));
  }
  [[nodiscard]] float computeDoubledArea() const { return ab_.x() * ac_.y() - ab_.y() * ac_.x(); }

  Vec3 a_;
  Vec3 ab_;
  Vec3 ac_;
  std::array<Vec3, 3> corners_;
};

}  // namespace gazewright::experiment::breakfast
