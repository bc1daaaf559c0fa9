#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/program.h"

// liblsl listens on every interface, so tests call it only in a network namespace that has nothing but loopback.
namespace gazewright {

// Returns whether this process was started by runSelfInLoopbackNamespace. If so, enables loopback and configures
// liblsl.
[[nodiscard]] bool prepareLoopbackNamespace();
// Runs this program with `arguments` in a new network namespace. Returns nullopt if the system allows none.
[[nodiscard]] std::optional<ProgramResult> runSelfInLoopbackNamespace(const std::vector<std::string>& arguments);
// Requires the namespace. Throws Error if PYLSL_LIB names a library that cannot be loaded.
[[nodiscard]] bool isLslAvailable();

// Repeats the current test in the namespace, and reports its result.
void rerunTestInLoopbackNamespace();

}  // namespace gazewright

// The rest of the test runs in a child process in the namespace. Skips the test without a namespace or liblsl.
#define CONTINUE_IN_LSL_NAMESPACE()                                                               \
  if (!gazewright::prepareLoopbackNamespace()) return gazewright::rerunTestInLoopbackNamespace(); \
  if (!gazewright::isLslAvailable()) GTEST_SKIP()
