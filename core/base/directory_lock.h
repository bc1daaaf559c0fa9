#pragma once

#include <filesystem>

#include "core/base/file_descriptor.h"

namespace gazewright::inline core {

enum class LockWait { Block, Fail };

// Returns a descriptor that holds an exclusive advisory lock on `directory` until it is closed or the process
// terminates. Returns no descriptor, and sets errno, if the directory cannot be opened, was removed or replaced during
// the wait (ENOENT) or, with LockWait::Fail, is locked. On a file system without locks, only LockWait::Block succeeds.
[[nodiscard]] FileDescriptor lockDirectory(const std::filesystem::path& directory, LockWait wait);

}  // namespace gazewright::inline core
