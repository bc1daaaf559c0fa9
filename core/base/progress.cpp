#include "core/base/progress.h"

#include <oneapi/tbb/parallel_for.h>

#include <QScopeGuard>
#include <atomic>

#include "core/base/tsan_fence.h"

namespace gazewright::inline core {

void Progress::reportFraction(double fraction) const {
  if (stop_token_.stop_requested()) throw Cancelled();
  if (listener_) listener_(fraction);
}

Progress Progress::makeSubrange(double from, double to) const {
  return {[parent = *this, from, to](double fraction) { parent.reportFraction(from + (to - from) * fraction); },
          stop_token_};
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task, const Progress& progress) {
  std::atomic<std::size_t> completed_count = 0;
  TsanFence start_fence;
  TsanFence end_fence;
  const auto acquire_on_exit = qScopeGuard([&] { end_fence.acquire(); });
  start_fence.release();
  // A bound context would let an enclosing loop's exception end this loop silently, with tasks left undone.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(
      std::size_t{0}, count,
      [&](std::size_t index) {
        start_fence.acquire();
        const auto release_on_exit = qScopeGuard([&] { end_fence.release(); });
        task(index);
        progress.reportFraction(static_cast<double>(++completed_count) / static_cast<double>(count));
      },
      context);
}

}  // namespace gazewright::inline core
