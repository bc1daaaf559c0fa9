#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

namespace gazewright::inline core {

class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// Progress reporting and cancellation for a long-running task. A default-constructed instance does neither.
class Progress {
 public:
  using Listener = std::function<void(double fraction)>;  // Called from any thread.

  Progress() = default;
  Progress(Listener listener, std::stop_token stop_token)
      : listener_(std::move(listener)), stop_token_(std::move(stop_token)) {}

  // Passes `fraction` to the listener. Throws Cancelled if a stop has been requested.
  void reportFraction(double fraction) const;
  // Returns a Progress for a subtask, which maps fractions in [0, 1] to [`from`, `to`] of this one.
  [[nodiscard]] Progress makeSubrange(double from, double to) const;

 private:
  Listener listener_;
  std::stop_token stop_token_;
};

// Calls `task` in parallel for each index in [0, `count`). An exception cancels the remaining calls and is rethrown.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task, const Progress& progress = {});

// Like parallelFor, but calls `task` with each element of `range`.
void parallelForEach(auto&& range, const auto& task, const Progress& progress = {}) {
  std::vector<decltype(range.begin())> iterators;
  for (auto iterator = range.begin(); iterator != range.end(); ++iterator) iterators.push_back(iterator);
  parallelFor(iterators.size(), [&](std::size_t index) { task(*iterators[index]); }, progress);
}

// Calls `task` in parallel for each index in [0, `count`), and returns the results in index order.
template <typename Task>
[[nodiscard]] auto parallelMap(std::size_t count, const Task& task, const Progress& progress = {}) {
  using Result = std::invoke_result_t<Task, std::size_t>;
  std::vector<std::optional<Result>> result_slots(count);
  parallelFor(count, [&](std::size_t index) { result_slots[index].emplace(task(index)); }, progress);
  std::vector<Result> results;
  results.reserve(count);
  for (auto& slot : result_slots) results.push_back(std::move(*slot));
  return results;
}

}  // namespace gazewright::inline core
