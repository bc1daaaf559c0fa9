#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/geometry/point.h"

// Target positions, as fractions of the screen size.
namespace gazewright::experiment {

inline constexpr std::array<Point, 5> kValidationPoints{{{.25, .2}, {.8, .75}, {.2, .8}, {.75, .25}, {.45, .6}}};
// A change of distance both scales and shifts the gaze, and only two distant targets tell these apart.
inline constexpr std::array<Point, 2> kHeadMovementPoints{{{.2, .35}, {.8, .65}}};

struct CalibrationLayout {
  // In row-major order, matching the operator's keys 1 to 9. Points 10 to 13 follow the grid of nine.
  std::vector<Point> points;
  // The order of presentation. Consecutive displacements differ, so that the subject cannot anticipate the target.
  std::vector<std::size_t> order;
};

// Throws Error unless `point_count` is 5, 9 or 13.
[[nodiscard]] CalibrationLayout makeCalibrationLayout(int point_count);

}  // namespace gazewright::experiment
