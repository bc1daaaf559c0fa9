#pragma once

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// How scene B differs from scene A.
enum class Change { Disappear, Appear, Colour, Form, None };
inline constexpr EnumNames<Change, 5> kChanges{{"disappear", "appear", "colour", "form", "none"}};

}  // namespace gazewright::inline core
