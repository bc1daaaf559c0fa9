#pragma once

#include <unistd.h>

#include <string>
#include <system_error>
#include <utility>

namespace gazewright::inline core {

// Owns a POSIX file descriptor. A negative value means no descriptor.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

[[nodiscard]] inline std::string formatErrno(int error_code = errno) {
  return std::generic_category().message(error_code);
}

}  // namespace gazewright::inline core
