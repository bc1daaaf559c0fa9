#pragma once

#include <QObject>
#include <QThreadPool>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

// Passes work to and from the GUI thread, with synchronisation that ThreadSanitizer can observe.
namespace gazewright::app {

void runInPool(QThreadPool& pool, std::function<void()> work);

// Calls `work` on another thread, and rethrows its exception. Meanwhile, the calling thread processes all events except
// user input. For a dialog's write, which may wait for the StudyWriteLock or migrate the study.
void runAndWait(const std::function<void()>& work);

// Releases `object` on a pool thread, because freeing a large study or table would block the caller.
void releaseInBackground(std::shared_ptr<const void> object);

// Invokes callbacks posted from any thread, in order, on its owning thread. Destruction discards pending callbacks.
class CallbackQueue final : private QObject {
 public:
  void postCallback(std::function<void()> callback);

 private:
  void customEvent(QEvent* event) override;

  std::mutex mutex_;
  std::deque<std::function<void()>> callbacks_;
};

}  // namespace gazewright::app
