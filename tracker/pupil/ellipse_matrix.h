#pragma once

#include <algorithm>

#include "core/geometry/point.h"

namespace gazewright::tracker {

// An ellipse as the image of the unit circle under a symmetric matrix. Unlike axes and an angle, these parameters are
// continuous as the shape passes through a circle, so they can be fitted and learned.
struct EllipseMatrix {
  Point centre;
  double xx = 0;
  double xy = 0;
  double yy = 0;

  [[nodiscard]] static EllipseMatrix makeCircle(Point centre, double diameter) {
    return {centre, diameter / 2, 0, diameter / 2};
  }
  [[nodiscard]] static EllipseMatrix fromEllipse(const Ellipse& ellipse) {
    const double mean_radius = (ellipse.major + ellipse.minor) / 4;
    const Point stretch = makeUnitVector(2 * toRadians(ellipse.angle_deg)) * ((ellipse.major - ellipse.minor) / 4);
    return {ellipse.centre, mean_radius + stretch.x, stretch.y, mean_radius - stretch.x};
  }

  [[nodiscard]] double getMeanRadius() const { return (xx + yy) / 2; }
  // The norm is half the difference of the radii, and the angle is twice that of the major axis.
  [[nodiscard]] Point getStretch() const { return {(xx - yy) / 2, xy}; }
  [[nodiscard]] double getMajorAxis() const { return 2 * (getMeanRadius() + norm(getStretch())); }
  [[nodiscard]] double getMinorAxis() const { return 2 * (getMeanRadius() - norm(getStretch())); }
  [[nodiscard]] Ellipse toEllipse() const {
    return {centre, getMajorAxis(), getMinorAxis(), toDegrees(std::atan2(xy, getStretch().x)) / 2};
  }

  // Maps the point `unit` from the unit circle to the outline.
  [[nodiscard]] Point fromUnit(Point unit) const {
    return centre + Point{xx * unit.x + xy * unit.y, xy * unit.x + yy * unit.y};
  }
  // Returns the outward unit normal at fromUnit(unit).
  [[nodiscard]] Point computeNormal(Point unit) const {
    const Point normal{yy * unit.x - xy * unit.y, xx * unit.y - xy * unit.x};
    return normal / norm(normal);
  }
  // The inverse of fromUnit().
  [[nodiscard]] Point toUnit(Point point) const {
    const Point offset = (point - centre) / (xx * yy - xy * xy);
    return {yy * offset.x - xy * offset.y, xx * offset.y - xy * offset.x};
  }
  [[nodiscard]] EllipseMatrix scaleAndShift(double factor, Point shift) const {
    return {centre * factor + shift, xx * factor, xy * factor, yy * factor};
  }
};

}  // namespace gazewright::tracker
