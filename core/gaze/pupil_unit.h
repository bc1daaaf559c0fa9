#pragma once

#include <string_view>

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// The unit of a recording's pupil sizes. Sizes in different units must not be pooled.
enum class PupilUnit { Arbitrary, CameraPixels, Millimetres, SquareMillimetres, EyeLink, EyeLinkArea, EyeLinkDiameter };
inline constexpr EnumNames<PupilUnit, 7> kPupilUnits{
    {"arbitrary", "px", "mm", "mm2", "eyelink", "eyelink_area", "eyelink_diameter"}};

// Returns the quantity and its unit, such as "diameter in mm".
[[nodiscard]] constexpr std::string_view describePupilUnit(PupilUnit unit) {
  constexpr EnumNames<PupilUnit, 7> kDescriptions{
      {"area or diameter in the tracker's units", "diameter (its major axis) in the eye camera's pixels",
       "diameter in mm", "area in square mm", "area or diameter in EyeLink's units", "area in EyeLink's units",
       "diameter in EyeLink's units"}};
  return kDescriptions[unit];
}

}  // namespace gazewright::inline core
