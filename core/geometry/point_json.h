#pragma once

#include "core/base/json.h"
#include "core/geometry/point.h"

namespace gazewright::inline core {

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
inline void to_json(Json& out, Point point) { out = {point.x, point.y}; }
inline void from_json(const Json& in, Point& point) { point = {in.at(0), in.at(1)}; }
inline void to_json(Json& out, Size size) { out = {size.width, size.height}; }
inline void from_json(const Json& in, Size& size) { size = {in.at(0), in.at(1)}; }
// NOLINTEND(readability-identifier-naming)

}  // namespace gazewright::inline core
