#include "core/base/directory_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

namespace gazewright::inline core {

FileDescriptor lockDirectory(const std::filesystem::path& directory, LockWait wait) {
  FileDescriptor descriptor(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!descriptor) return descriptor;
  while (flock(descriptor.get(), wait == LockWait::Block ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (wait == LockWait::Fail) return FileDescriptor();
    if (errno != EINTR) break;
  }
  struct stat locked{};
  struct stat current{};
  const bool is_current = fstat(descriptor.get(), &locked) == 0 && stat(directory.c_str(), &current) == 0 &&
                          locked.st_dev == current.st_dev && locked.st_ino == current.st_ino;
  if (is_current) return descriptor;
  errno = ENOENT;
  return FileDescriptor();
}

}  // namespace gazewright::inline core
