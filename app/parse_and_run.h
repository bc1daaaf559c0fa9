#pragma once

#include <CLI/CLI.hpp>
#include <iostream>

#include "app/usage_error.h"

namespace gazewright {

// Parses the command line, which runs the callbacks of `parser`, and returns the result of `run_program`. After an
// exception, prints its message and returns the exit status 2 for a usage error and 1 for any other.
[[nodiscard]] inline int parseAndRun(
    CLI::App& parser, int argc, char** argv, const std::function<int()>& run_program = [] { return 0; }) {
  constexpr int kExitUsage = 2;
  try {
    parser.parse(argc, argv);
    return run_program();
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? EXIT_SUCCESS : kExitUsage;
  } catch (const std::exception& error) {
    std::cerr << parser.get_name() << ": " << error.what() << '\n';
    return dynamic_cast<const UsageError*>(&error) ? kExitUsage : EXIT_FAILURE;
  }
}

}  // namespace gazewright
