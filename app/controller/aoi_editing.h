#pragma once

#include <set>

#include "core/study/study.h"

namespace gazewright::app {

// A drag of a region by a polygon corner, a bounding-box handle or its interior.
struct DragHandle {
  Point position_px;
  std::optional<std::size_t> corner_index;
  Point side;  // x and y are -1, 0 or 1: the bounding-box side that moves. Both are 0 for the interior.
};

// Returns the corners of a polygon with few corners, otherwise eight handles on the bounding box.
[[nodiscard]] std::vector<DragHandle> listDragHandles(const Region& region);
// Returns `region` after `handle` is moved to `to_px`.
[[nodiscard]] Region dragRegion(const Region& region, const DragHandle& handle, Point to_px);

// `a_px` and `b_px` are opposite corners of the bounding box.
[[nodiscard]] Box makeBoxFromCorners(Point a_px, Point b_px);
[[nodiscard]] Ellipse makeEllipseFromCorners(Point a_px, Point b_px);

// Removes the corner within `radius_px` of `position_px`, or else inserts one into the nearest edge. Returns nullopt if
// fewer than three corners would remain. `polygon` must not be empty.
[[nodiscard]] std::optional<Polygon> togglePolygonCorner(Polygon polygon, Point position_px, double radius_px);

// Returns the first of "AOI 1", "AOI 2", ... that is not in `aois`.
[[nodiscard]] std::string makeUniqueAoiName(std::span<const Aoi> aois);
// Returns the distinct values of `field` among the AOIs of `study`.
[[nodiscard]] std::set<std::string_view> listAoiValues(const Study& study, std::string Aoi::* field);

}  // namespace gazewright::app
