#pragma once

#include <vector>

#include "tracker/pupil/ellipse_matrix.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

inline constexpr std::size_t kMaxGlints = 10;

// Returns the centres of small, round, bright spots near `pupil`, the brightest and nearest first. Some may be off the
// cornea. `frame` must not be a view into a larger image, because the surrounding pixels would be read.
[[nodiscard]] std::vector<Point> findGlints(const GreyImage& frame, const EllipseMatrix& pupil);

}  // namespace gazewright::tracker
