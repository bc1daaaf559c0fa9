#include "core/geometry/region_transform.h"

#include <algorithm>
#include <limits>

namespace gazewright::inline core {
namespace {

struct ScaleTransform {
  Point origin;  // A corner of the source box; it maps to `target`.
  Point target;
  Point scale;

  [[nodiscard]] Point scaleOffset(Point offset) const { return {offset.x * scale.x, offset.y * scale.y}; }
  [[nodiscard]] Point mapPoint(Point point) const { return target + scaleOffset(point - origin); }

  Region operator()(const Box& box) const {
    const Point corner = mapPoint({box.left - 0.5, box.top - 0.5});
    return Box{corner.x + 0.5, corner.y + 0.5, box.width * scale.x, box.height * scale.y};
  }

  // The scaled axes may not be orthogonal; the new axes are the eigenvectors of their second-moment matrix.
  Region operator()(const Ellipse& ellipse) const {
    const Point rotation = makeUnitVector(toRadians(ellipse.angle_deg));
    const Point a = scaleOffset(rotatePoint({ellipse.major, 0}, rotation));
    const Point b = scaleOffset(rotatePoint({0, ellipse.minor}, rotation));
    const double xx = square(a.x) + square(b.x);
    const double yy = square(a.y) + square(b.y);
    const double xy = a.x * a.y + b.x * b.y;
    const double eigenvalue_offset = std::hypot((xx - yy) / 2, xy);
    return Ellipse{mapPoint(ellipse.centre), std::sqrt((xx + yy) / 2 + eigenvalue_offset),
                   std::sqrt(std::max(0.0, (xx + yy) / 2 - eigenvalue_offset)),
                   toDegrees(std::atan2(2 * xy, xx - yy) / 2)};
  }

  Region operator()(Polygon polygon) const {
    for (Point& corner : polygon.vertices) corner = mapPoint(corner);
    return polygon;
  }

  // Selects the pixels whose centres lie within a scaled run.
  Region operator()(const PixelMask& mask) const {
    const auto ceil_to_pixel = [](double edge) { return static_cast<int>(std::ceil(edge)); };
    PixelMask result;
    for (const PixelMask::Run& run : mask.runs) {
      const Point first = mapPoint({run.x - 0.5, run.y - 0.5});
      const Point last = mapPoint({run.x + run.length - 0.5, run.y + 0.5});
      const int length = ceil_to_pixel(last.x) - ceil_to_pixel(first.x);
      for (int y = ceil_to_pixel(first.y); length > 0 && y < ceil_to_pixel(last.y); ++y)
        result.runs.push_back({y, ceil_to_pixel(first.x), length});
    }
    std::ranges::sort(result.runs);
    return result;
  }
};

}  // namespace

Box computeBoundingBox(const Region& region) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Point low{kInfinity, kInfinity};
  Point high{-kInfinity, -kInfinity};
  for (const Polygon& polygon : toPolygons(region)) {
    for (const Point corner : polygon.vertices) {
      low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
      high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
  }
  return low.x > high.x ? Box{} : Box{low.x + 0.5, low.y + 0.5, high.x - low.x, high.y - low.y};
}

Region rescaleRegion(const Region& region, const Box& from, const Box& to) {
  if (from == to) return region;
  const auto compute_scale = [](double target_length, double source_length) {
    return source_length > 0 ? target_length / source_length : 1;
  };
  return std::visit(ScaleTransform{{from.left - 0.5, from.top - 0.5},
                                   {to.left - 0.5, to.top - 0.5},
                                   {compute_scale(to.width, from.width), compute_scale(to.height, from.height)}},
                    region);
}

}  // namespace gazewright::inline core
