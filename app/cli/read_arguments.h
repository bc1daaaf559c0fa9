#pragma once

#include "app/cli/command.h"
#include "core/io/readers/formats.h"

namespace gazewright::app {

// Arguments common to all commands that read third-party tracker files.
class ReadArguments {
 public:
  // Returns `command_arguments` followed by the read arguments.
  [[nodiscard]] std::vector<Argument> appendReadArguments(std::vector<Argument> command_arguments);
  // Also writes the column mapping if --save-mapping was given.
  [[nodiscard]] ReadOptions makeReadOptions() const;

 private:
  ReadOptions options_;
  std::vector<std::string> assignments_;
  Path mapping_file_;
  Path mapping_output_file_;
};

}  // namespace gazewright::app
