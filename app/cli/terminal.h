#pragma once

#include <string>
#include <string_view>

#include "core/base/progress.h"

// Messages and progress on stderr.
namespace gazewright::app {

void printMessage(std::string_view message);

// Returns a Progress that prints `label` and a percentage, or a no-op if stderr is not a terminal.
[[nodiscard]] Progress makeTerminalProgress(std::string label);

}  // namespace gazewright::app
