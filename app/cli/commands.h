#pragma once

#include "app/cli/command.h"

namespace gazewright::app {

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make_command)();
};

// Returns the commands in the order of the help text.
[[nodiscard]] std::vector<CommandEntry> getAllCommands();

}  // namespace gazewright::app
