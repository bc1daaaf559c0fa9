#pragma once

#include <QImage>
#include <QPoint>
#include <QRect>
#include <array>

#include "core/geometry/point.h"

// The AprilTags from which Pupil Capture's Surface Tracker locates the screen.
namespace gazewright::tracker {

struct SurfaceTag {
  QImage pixels;  // Including the white border.
  QPoint top_left_px;
};

// Returns the tags 0 to 3 of the family tag36h11, in the corners of the screen, clockwise from the top left.
[[nodiscard]] std::array<SurfaceTag, 4> renderSurfaceTags(Size screen_px);

// Returns the rectangle around the tags' black squares, which is the surface that Capture defines from them.
[[nodiscard]] QRect getSurfaceArea(Size screen_px);

}  // namespace gazewright::tracker
