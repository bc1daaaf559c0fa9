#include "core/io/readers/recording.h"

#include <cmath>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/base/text.h"

namespace gazewright::inline core {
namespace {

// Returns the pixel offset from the origin of a position in `unit`, where degrees have been converted to millimetres.
Point scaleToPixels(Point position, PositionUnit unit, const ScreenGeometry& screen) {
  const Size size = screen.size_px;
  switch (unit) {
    case PositionUnit::Pixels:
      return position;
    case PositionUnit::Fraction:
      return {position.x * size.width, position.y * size.height};
    case PositionUnit::HalfScreens:
      return {position.x * size.width / 2, position.y * size.height / 2};
    case PositionUnit::ScreenHeights:
      return position * size.height;
    case PositionUnit::Centimetres:
      position = position * 10;
      break;
    case PositionUnit::Millimetres:
    case PositionUnit::Degrees:
      break;
  }
  return {position.x * size.width / screen.width_mm, position.y * size.height / screen.height_mm};
}

Point getOriginPx(const CoordinateSystem& coordinates, Size screen_px) {
  if (coordinates.origin == Origin::Centre || coordinates.origin == Origin::CentreYDown) return screen_px.getCentre();
  // Pixels are measured from the centre of the corner pixel, and all other units from the screen edge.
  const double inset_px = coordinates.unit == PositionUnit::Pixels ? 0 : 0.5;
  return {-inset_px, coordinates.origin == Origin::TopLeft ? -inset_px : screen_px.height - 1 + inset_px};
}

Point flipIfYUp(Point position, Origin origin) {
  return origin == Origin::BottomLeft || origin == Origin::Centre ? Point{position.x, -position.y} : position;
}

}  // namespace

Point CoordinateSystem::toScreenPx(Point position, const ScreenGeometry& screen) const {
  Point from_origin = position - offset;
  if (unit == PositionUnit::Degrees) {
    from_origin = Point{std::tan(toRadians(from_origin.x)), std::tan(toRadians(from_origin.y))} * screen.distance_mm;
  }
  return getOriginPx(*this, screen.size_px) + flipIfYUp(scaleToPixels(from_origin, unit, screen), origin);
}

Point CoordinateSystem::fromScreenPx(Point position_px, const ScreenGeometry& screen) const {
  const Point from_origin_px = flipIfYUp(position_px - getOriginPx(*this, screen.size_px), origin);
  const Point px_per_unit = scaleToPixels({1, 1}, unit, screen);
  const Point from_origin{from_origin_px.x / px_per_unit.x, from_origin_px.y / px_per_unit.y};
  if (unit != PositionUnit::Degrees) return offset + from_origin;
  return offset + Point{toDegrees(std::atan(from_origin.x / screen.distance_mm)),
                        toDegrees(std::atan(from_origin.y / screen.distance_mm))};
}

TrackerSample SampleConverter::convertSample(TrackerSample sample) const {
  sample.time_ms -= clock_origin_ms;
  for (EyeSample& eye : sample.eyes) {
    if (eye.position) eye.position = coordinates.toScreenPx(*eye.position, screen);
  }
  return sample;
}

std::string formatColumnAssignments(const std::vector<ColumnAssignment>& mapping) {
  const auto format_assignment = [](const ColumnAssignment& entry) { return entry.key + '=' + entry.value; };
  return joinText(mapping | std::views::transform(format_assignment), ", ");
}

std::optional<Size> toPlausibleSize(std::optional<double> width, std::optional<double> height) {
  const auto is_plausible = [](std::optional<double> px) { return px >= 1 && px <= 1e5; };
  if (!is_plausible(width) || !is_plausible(height)) return std::nullopt;
  return Size{static_cast<int>(std::lround(*width)), static_cast<int>(std::lround(*height))};
}

void PartialScreenGeometry::setResolution(std::optional<double> width, std::optional<double> height) {
  if (const auto size = toPlausibleSize(width, height))
    std::tie(width_px, height_px) = std::pair(size->width, size->height);
}

}  // namespace gazewright::inline core
