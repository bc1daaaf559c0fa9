#pragma once

#include <atomic>

namespace gazewright::inline core {

// Makes everything before `release` happen before everything after `acquire` in other threads. TBB and Qt already
// synchronise the tasks that they pass between threads, but ThreadSanitizer cannot observe that synchronisation.
class TsanFence {
 public:
  void release();
  void acquire() const;

 private:
  std::atomic<unsigned> release_count_ = 0;
};

}  // namespace gazewright::inline core
