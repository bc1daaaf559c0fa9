#include "core/base/module_loader.h"

#include <dlfcn.h>

#include "core/base/error.h"

namespace gazewright::inline core {

// dlopen searches its caller's RUNPATH. Through QLibrary the caller would be Qt, and the program's would be ignored.
void* loadModuleSymbol(const char* module_file, const char* symbol, const char* description) {
  void* handle = dlopen(module_file, RTLD_LAZY);
  void* address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw Error("{} cannot be loaded: {}", description, dlerror());
  return address;
}

}  // namespace gazewright::inline core
