#pragma once

#include <vector>

#include "core/geometry/region.h"

namespace gazewright::analysis {

// Returns the contours of `region`. Those of a mask pass through its border pixels and include its holes.
[[nodiscard]] std::vector<Polygon> computeOutline(const Region& region, Size image_px);

}  // namespace gazewright::analysis
