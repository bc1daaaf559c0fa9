#pragma once

#include <optional>

#include "core/geometry/point.h"

namespace gazewright::inline core {

// The half-open interval [`from_ms`, `to_ms`).
struct Interval {
  double from_ms = 0;
  double to_ms = 0;

  [[nodiscard]] double getDurationMs() const { return to_ms - from_ms; }
};

// A lost sample has `time_ms` but no `position_px`.
struct GazeSample {
  double time_ms = 0;
  std::optional<Point> position_px;
  std::optional<double> pupil_px;  // In the recording's PupilUnit.
};

}  // namespace gazewright::inline core
