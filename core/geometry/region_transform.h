#pragma once

#include "core/geometry/region.h"

namespace gazewright::inline core {

// Returns the smallest axis-aligned box that contains `region`.
[[nodiscard]] Box computeBoundingBox(const Region& region);

// Returns `region` translated and scaled by the transform that maps `from` to `to`. The shape type is preserved.
[[nodiscard]] Region rescaleRegion(const Region& region, const Box& from, const Box& to);

}  // namespace gazewright::inline core
