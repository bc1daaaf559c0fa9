#include "core/base/progress.h"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace gazewright::inline core {
namespace {

TEST(ParallelFor, NestedLoopCompletesWhenEnclosingLoopThrows) {
  std::atomic<int> incomplete_count = 0;
  const auto run_task = [&](std::size_t index) {
    std::this_thread::sleep_for(std::chrono::milliseconds(index == 0 ? 10 : 30));
    if (index == 0) throw std::runtime_error("failure");
    std::atomic<int> task_count = 0;
    parallelFor(100, [&](std::size_t) { ++task_count; });
    if (task_count != 100) ++incomplete_count;
  };
  EXPECT_THROW(parallelFor(2, run_task), std::runtime_error);
  EXPECT_EQ(incomplete_count, 0);
}

}  // namespace
}  // namespace gazewright::inline core
