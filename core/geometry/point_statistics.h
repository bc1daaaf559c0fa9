#pragma once

#include <ranges>
#include <span>

#include "core/base/descriptive_statistics.h"
#include "core/geometry/point.h"

namespace gazewright::inline core {

// Returns the component-wise median of `points`, which must not be empty.
[[nodiscard]] inline Point computeMedianPoint(std::span<const Point> points) {
  return {computeMedian({std::from_range, points | std::views::transform(&Point::x)}),
          computeMedian({std::from_range, points | std::views::transform(&Point::y)})};
}

}  // namespace gazewright::inline core
