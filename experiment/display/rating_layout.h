#pragma once

#include <QRectF>
#include <optional>

#include "core/geometry/point.h"

// The geometry of a rating scale, shared by the painter, the hit test and the virtual subject.
namespace gazewright::experiment {

// Returns the button of the point with the 0-based `point_index`. The row lies below the centre, where the pointer
// starts.
[[nodiscard]] QRectF getRatingButtonRect(int point_index, int point_count, Size screen_px);

// Returns the 0-based index of the button that contains `position_px`, or nullopt.
[[nodiscard]] std::optional<int> findRatingButton(Point position_px, int point_count, Size screen_px);

}  // namespace gazewright::experiment
