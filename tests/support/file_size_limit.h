#pragma once

#include <sys/resource.h>

#include <csignal>

namespace gazewright {

// Simulates a full disk: limits file sizes to `max_file_bytes` in this process and its children until destruction.
class ScopedFileSizeLimit {
 public:
  explicit ScopedFileSizeLimit(rlim_t max_file_bytes = 0) {
    (void)std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &previous_limit_);
    const rlimit limit{max_file_bytes, previous_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ScopedFileSizeLimit(const ScopedFileSizeLimit&) = delete;
  ScopedFileSizeLimit& operator=(const ScopedFileSizeLimit&) = delete;
  ~ScopedFileSizeLimit() { setrlimit(RLIMIT_FSIZE, &previous_limit_); }

 private:
  rlimit previous_limit_{};
};

}  // namespace gazewright
