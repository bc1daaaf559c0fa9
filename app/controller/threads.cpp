#include "app/controller/threads.h"

#include <QCoreApplication>

#include <QEventLoop>
#include <future>
#include <thread>
#include "core/base/tsan_fence.h"

namespace gazewright::app {
namespace {

class PoolTask final : public QRunnable {
 public:
  explicit PoolTask(std::function<void()> work) : work_(std::move(work)) { construction_fence_.release(); }

  void run() override {
    construction_fence_.acquire();
    work_();
  }

 private:
  std::function<void()> work_;
  TsanFence construction_fence_;
};

}  // namespace

void runInPool(QThreadPool& pool, std::function<void()> work) {
  pool.start(std::make_unique<PoolTask>(std::move(work)).release());
}

void runAndWait(const std::function<void()>& work) {
  QEventLoop event_loop;
  CallbackQueue callback_queue;
  std::packaged_task<void()> task(work);
  std::future<void> result = task.get_future();
  const std::jthread worker([&] {
    task();
    callback_queue.postCallback([&event_loop] { event_loop.quit(); });
  });
  event_loop.exec(QEventLoop::ExcludeUserInputEvents);
  result.get();
}

void releaseInBackground(std::shared_ptr<const void> object) {
  runInPool(*QThreadPool::globalInstance(), [owned_object = std::move(object)] {});
}

void CallbackQueue::postCallback(std::function<void()> callback) {
  const std::scoped_lock lock(mutex_);
  callbacks_.push_back(std::move(callback));
  QCoreApplication::postEvent(this, std::make_unique<QEvent>(QEvent::User).release());
}

void CallbackQueue::customEvent(QEvent* /*event*/) {
  std::unique_lock lock(mutex_);
  const std::function<void()> callback = std::move(callbacks_.front());
  callbacks_.pop_front();
  lock.unlock();
  callback();
}

}  // namespace gazewright::app
