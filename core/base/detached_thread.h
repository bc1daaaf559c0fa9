#pragma once

#include <future>
#include <thread>

namespace gazewright::inline core {

// Runs `function`, which may block forever in a driver, on a detached thread. Unlike with std::async, the caller may
// stop waiting, so `function` must own all the state that it uses.
template <typename Function>
[[nodiscard]] auto runDetached(Function function) {
  std::packaged_task<std::invoke_result_t<Function>()> task(std::move(function));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

// Runs a loop on a detached thread. The destructor requests a stop and abandons the thread after a 3 s timeout.
class DetachedLoop {
 public:
  template <typename Loop>
  explicit DetachedLoop(Loop loop)
      : completion_(runDetached(
            [run_loop = std::move(loop), stop_token = stop_source_.get_token()]() mutable { run_loop(stop_token); })) {}
  ~DetachedLoop() {
    stop_source_.request_stop();
    completion_.wait_for(std::chrono::seconds(3));
  }

  // Rethrows the exception that terminated the loop, if any.
  void rethrowIfFailed() const {
    if (completion_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) completion_.get();
  }

 private:
  std::stop_source stop_source_;
  std::shared_future<void> completion_;
};

}  // namespace gazewright::inline core
