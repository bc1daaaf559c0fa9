#include "core/geometry/region.h"

#include <algorithm>
#include <limits>

namespace gazewright::inline core {
namespace {

// Keeps the approximation error below 0.1 px for an ellipse with a 1000 px axis.
constexpr int kEllipseVertexCount = 180;

template <typename Visitor>
void forEachEdge(const Polygon& polygon, Visitor visit) {
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    visit(polygon.vertices[i], polygon.vertices[(i + 1) % polygon.vertices.size()]);
  }
}

bool containsPoint(const Box& box, Point point) {
  const Point local_point{point.x + 0.5 - box.left, point.y + 0.5 - box.top};
  return local_point.x >= 0 && local_point.y >= 0 && local_point.x < box.width && local_point.y < box.height;
}

bool containsPoint(const Ellipse& ellipse, Point point) {
  const Point local_point = rotatePointInverse(point - ellipse.centre, makeUnitVector(toRadians(ellipse.angle_deg)));
  return square(local_point.x / ellipse.major) + square(local_point.y / ellipse.minor) <= 0.25;
}

bool containsPoint(const Polygon& polygon, Point point) {
  bool is_inside = false;
  forEachEdge(polygon, [&](Point a, Point b) {
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
      is_inside = !is_inside;
    }
  });
  return is_inside;
}

bool containsPoint(const PixelMask& mask, Point point) {
  const Point pixel_centre = roundToPixel(point);
  const std::pair pixel(pixel_centre.y, pixel_centre.x);
  const auto run = std::ranges::upper_bound(mask.runs, pixel, {}, [](const PixelMask::Run& candidate) {
    return std::pair<double, double>(candidate.y, candidate.x + candidate.length);
  });
  return run != mask.runs.end() && run->y == pixel.first && run->x <= pixel.second;
}

std::vector<Polygon> makeOutlines(const Polygon& polygon) { return {polygon}; }

std::vector<Polygon> makeOutlines(const Box& box) {
  const Point first{box.left - 0.5, box.top - 0.5};
  const Point last = first + Point{box.width, box.height};
  return {{{first, {last.x, first.y}, last, {first.x, last.y}}}};
}

std::vector<Polygon> makeOutlines(const Ellipse& ellipse) {
  Polygon polygon;
  for (int i = 0; i < kEllipseVertexCount; ++i) {
    polygon.vertices.push_back(ellipse.getBoundaryPoint(toRadians(360.0 * i / kEllipseVertexCount)));
  }
  return {polygon};
}

std::vector<Polygon> makeOutlines(const PixelMask& mask) {
  std::vector<Polygon> boxes;
  boxes.reserve(mask.runs.size());
  for (const auto& run : mask.runs)
    boxes.push_back(makeOutlines(Box{1.0 * run.x, 1.0 * run.y, 1.0 * run.length, 1})[0]);
  return boxes;
}

double computeSquaredDistance(const PixelMask& mask, Point point) {
  double min_squared_distance = std::numeric_limits<double>::infinity();
  for (const auto& [y, x, length] : mask.runs) {
    const Point closest_point{std::clamp(point.x, x - 0.5, x + length - 0.5), std::clamp(point.y, y - 0.5, y + 0.5)};
    min_squared_distance = std::min(min_squared_distance, squaredNorm(closest_point - point));
  }
  return min_squared_distance;
}

struct Moments {
  double signed_area = 0;  // The sign gives the winding direction.
  Point first_moment;
};

Moments computeMoments(const Region& region) {
  Moments sum;
  for (const Polygon& polygon : toPolygons(region)) {
    forEachEdge(polygon, [&](Point a, Point b) {
      const double triangle_area = (a.x * b.y - a.y * b.x) / 2;
      sum.signed_area += triangle_area;
      sum.first_moment += (a + b) * (triangle_area / 3);
    });
  }
  return sum;
}

}  // namespace

bool contains(const Region& region, Point point) {
  return std::visit([point](const auto& shape) { return containsPoint(shape, point); }, region);
}

std::vector<Polygon> toPolygons(const Region& region) {
  return std::visit([](const auto& shape) { return makeOutlines(shape); }, region);
}

double computeArea(const Region& region) { return std::abs(computeMoments(region).signed_area); }

Point computeCentroid(const Region& region) {
  const Moments sum = computeMoments(region);
  return sum.signed_area == 0 ? Point{} : sum.first_moment / sum.signed_area;
}

double computeDistanceToRegion(const Region& region, Point point) {
  if (const auto* mask = std::get_if<PixelMask>(&region)) return std::sqrt(computeSquaredDistance(*mask, point));
  if (contains(region, point)) return 0;
  double min_squared_distance = std::numeric_limits<double>::infinity();
  for (const Polygon& polygon : toPolygons(region)) {
    forEachEdge(polygon, [&](Point a, Point b) {
      const double edge_fraction = a == b ? 0 : std::clamp(dot(point - a, b - a) / squaredNorm(b - a), 0.0, 1.0);
      min_squared_distance = std::min(min_squared_distance, squaredNorm(a + (b - a) * edge_fraction - point));
    });
  }
  return std::sqrt(min_squared_distance);
}

}  // namespace gazewright::inline core
