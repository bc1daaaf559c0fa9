#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/screens.h"

// The TOML representation of [[screens]]. Include it in .cpp files only.
namespace gazewright::inline core {

// Throws an Error that names `source` and the line for an unknown key or a value of the wrong TOML type. Other values
// are not checked, so that an unfinished design can be saved; see `findScreenProblem`.
[[nodiscard]] std::vector<ScreenSpec> readTomlScreens(const toml::node& node, std::string_view source);

[[nodiscard]] std::string formatTomlScreens(std::span<const ScreenSpec> screens);

}  // namespace gazewright::inline core
