#pragma once

namespace gazewright::inline core {

// Loads the shared library `module_file` permanently, and returns the address of its `symbol`. On failure, throws an
// Error that starts with `description`.
[[nodiscard]] void* loadModuleSymbol(const char* module_file, const char* symbol, const char* description);

template <typename Function>
[[nodiscard]] Function* loadModuleFunction(const char* module_file, const char* symbol, const char* description) {
  return reinterpret_cast<Function*>(loadModuleSymbol(module_file, symbol, description));
}

}  // namespace gazewright::inline core
