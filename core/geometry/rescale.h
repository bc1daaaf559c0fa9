#pragma once

#include "core/geometry/point.h"

// Coordinate mappings between grids in which (0, 0) is the centre of the top-left cell.
namespace gazewright::inline core {

// Maps `point` from a grid of size `from` to one of size `to` that covers the same area.
[[nodiscard]] constexpr Point rescalePoint(Point point, Size from, Size to) {
  return {(point.x + 0.5) * to.width / from.width - 0.5, (point.y + 0.5) * to.height / from.height - 0.5};
}

// Map between pixels and a grid whose cells are `cell_px` pixels wide and high.
[[nodiscard]] constexpr Point pixelFromCell(Point cell, Point cell_px) {
  return {(cell.x + 0.5) * cell_px.x - 0.5, (cell.y + 0.5) * cell_px.y - 0.5};
}
[[nodiscard]] constexpr Point cellFromPixel(Point position_px, Point cell_px) {
  return {(position_px.x + 0.5) / cell_px.x - 0.5, (position_px.y + 0.5) / cell_px.y - 0.5};
}

}  // namespace gazewright::inline core
