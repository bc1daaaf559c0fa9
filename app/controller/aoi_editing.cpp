#include "app/controller/aoi_editing.h"

#include <format>

#include "core/geometry/region_transform.h"

namespace gazewright::app {
namespace {

Point getPointOnBox(const Box& box, Point side) {
  return {box.left - 0.5 + box.width * (side.x + 1) / 2, box.top - 0.5 + box.height * (side.y + 1) / 2};
}

}  // namespace

std::vector<DragHandle> listDragHandles(const Region& region) {
  constexpr std::size_t kMaxCornerHandles = 40;
  std::vector<DragHandle> handles;
  if (const auto* polygon = std::get_if<Polygon>(&region); polygon && polygon->vertices.size() <= kMaxCornerHandles) {
    for (const Point corner : polygon->vertices) handles.push_back({corner, handles.size()});
    return handles;
  }
  const Box box = computeBoundingBox(region);
  for (const Point side : {Point{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}})
    handles.push_back({getPointOnBox(box, side), {}, side});
  return handles;
}

Region dragRegion(const Region& region, const DragHandle& handle, Point to_px) {
  if (handle.corner_index) {
    Polygon polygon = std::get<Polygon>(region);
    polygon.vertices[*handle.corner_index] = to_px;
    return polygon;
  }
  const Box box = computeBoundingBox(region);
  const Point side = handle.side;
  if (side == Point()) {
    const Point offset_px = to_px - handle.position_px;
    return rescaleRegion(region, box, {box.left + offset_px.x, box.top + offset_px.y, box.width, box.height});
  }
  const Point anchor = getPointOnBox(box, {side.x == 0 ? -1 : -side.x, side.y == 0 ? -1 : -side.y});
  const Point bottom_right = getPointOnBox(box, {1, 1});
  const Point corner{side.x == 0 ? bottom_right.x : to_px.x, side.y == 0 ? bottom_right.y : to_px.y};
  return rescaleRegion(region, box, makeBoxFromCorners(anchor, corner));
}

Box makeBoxFromCorners(Point a_px, Point b_px) {
  constexpr double kMinSidePx = 2;
  return {std::min(a_px.x, b_px.x) + 0.5, std::min(a_px.y, b_px.y) + 0.5,
          std::max(kMinSidePx, std::abs(a_px.x - b_px.x)), std::max(kMinSidePx, std::abs(a_px.y - b_px.y))};
}

Ellipse makeEllipseFromCorners(Point a_px, Point b_px) {
  const Box box = makeBoxFromCorners(a_px, b_px);
  return {getPointOnBox(box, {}), std::max(box.width, box.height), std::min(box.width, box.height),
          box.width >= box.height ? 0.0 : 90.0};
}

std::optional<Polygon> togglePolygonCorner(Polygon polygon, Point position_px, double radius_px) {
  std::vector<Point>& corners = polygon.vertices;
  const auto nearest =
      std::ranges::min_element(corners, {}, [&](Point corner) { return distance(corner, position_px); });
  if (distance(*nearest, position_px) < radius_px) {
    if (corners.size() <= 3) return std::nullopt;
    corners.erase(nearest);
    return polygon;
  }
  const auto edge = std::ranges::min_element(corners, {}, [&](const Point& corner) {
    return computeDistanceToRegion(Polygon{{corner, corners[(&corner - corners.data() + 1) % corners.size()]}},
                                   position_px);
  });
  corners.insert(edge + 1, position_px);
  return polygon;
}

std::string makeUniqueAoiName(std::span<const Aoi> aois) {
  for (int number = 1;; ++number) {
    if (std::string name = std::format("AOI {}", number); !std::ranges::contains(aois, name, &Aoi::name)) return name;
  }
}

std::set<std::string_view> listAoiValues(const Study& study, std::string Aoi::* field) {
  std::set<std::string_view> values;
  for (const auto& [name, stimulus] : study.stimuli) values.insert_range(stimulus.aois | std::views::transform(field));
  return values;
}

}  // namespace gazewright::app
