#pragma once

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// In a file, `Mean` is the tracker's combined binocular signal, or an unspecified eye.
enum class Eye { Mean, Left, Right };
inline constexpr EnumNames<Eye, 3> kEyes{{"mean", "left", "right"}};

}  // namespace gazewright::inline core
