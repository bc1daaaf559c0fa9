#pragma once

#include <variant>
#include <vector>

#include "core/geometry/point.h"

namespace gazewright::inline core {

// With integer values, covers columns `left` to `left + width - 1` and rows `top` to `top + height - 1`.
struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  friend bool operator==(const Box&, const Box&) = default;
};

[[nodiscard]] constexpr Box toBox(Size size) { return {0, 0, 1.0 * size.width, 1.0 * size.height}; }

// A closed polygon: the last vertex connects to the first.
struct Polygon {
  std::vector<Point> vertices;

  friend bool operator==(const Polygon&, const Polygon&) = default;
};

// An arbitrary set of pixels, run-length encoded by row. `runs` is sorted by y, then x.
struct PixelMask {
  struct Run {
    int y = 0;
    int x = 0;
    int length = 0;

    friend auto operator<=>(const Run&, const Run&) = default;
  };
  std::vector<Run> runs;

  friend bool operator==(const PixelMask&, const PixelMask&) = default;
};

// A region of an image, in image pixels.
using Region = std::variant<Box, Ellipse, Polygon, PixelMask>;

[[nodiscard]] bool contains(const Region& region, Point point);
[[nodiscard]] double computeArea(const Region& region);
// Returns 0 if `point` is inside `region`, and infinity if `region` is empty.
[[nodiscard]] double computeDistanceToRegion(const Region& region, Point point);
// Returns (0, 0) if `region` is empty.
[[nodiscard]] Point computeCentroid(const Region& region);
// Returns polygons whose union is `region`: one rectangle per run for a PixelMask, otherwise a single polygon.
[[nodiscard]] std::vector<Polygon> toPolygons(const Region& region);

}  // namespace gazewright::inline core
