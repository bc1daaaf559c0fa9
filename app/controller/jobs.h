#pragma once

#include <QObject>
#include <QTimer>
#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <thread>

#include "app/controller/threads.h"
#include "core/base/progress.h"

namespace gazewright::app {

// Runs long operations on worker threads with progress reporting, and delivers their results on the calling thread.
class Jobs final : public QObject {
  Q_OBJECT

 public:
  // Destroying the handle cancels the job and discards its result, so a stale result is never delivered.
  using Handle = std::shared_ptr<void>;
  // Receives the error message, which is empty if the user cancelled.
  using ErrorCallback = std::function<void(const QString&)>;

  struct Activity {
    QString label;
    double fraction = 0;
  };

  Jobs();
  ~Jobs() override { cancelAll(); }

  // Calls `work` with a Progress, and then `on_done` with its return value, if it has one.
  template <typename Work, typename Done>
  [[nodiscard]] Handle startJob(const QString& label, Work work, Done on_done, const ErrorCallback& on_failed) {
    using Result = std::invoke_result_t<Work, const Progress&>;
    if constexpr (std::is_void_v<Result>) {
      return launchJob(label, std::move(work), std::move(on_done), on_failed);
    } else {
      const auto result = std::make_shared<std::optional<Result>>();
      return launchJob(
          label, [result, work = std::move(work)](const Progress& progress) { result->emplace(work(progress)); },
          [result, on_done = std::move(on_done)] { on_done(std::move(**result)); }, on_failed);
    }
  }

  void cancelAll();
  // Returns the activity of the newest job whose handle is alive, or nullopt if there is none.
  [[nodiscard]] std::optional<Activity> getActivity() const;

 Q_SIGNALS:
  // Emitted every 100 ms while a job runs, and once afterwards. Polling keeps short jobs from making a display flicker.
  void activityPolled(const std::optional<Activity>& activity);

 private:
  struct RunningJob {
    QString label;
    std::atomic<double> fraction = 0;
    std::weak_ptr<void> handle;
    std::jthread thread;
  };

  Handle launchJob(const QString& label, std::function<void(const Progress&)> work,
                   const std::function<void()>& on_done, const ErrorCallback& on_failed);

  QTimer poll_timer_;
  CallbackQueue callback_queue_;
  std::list<RunningJob> running_jobs_;
};

}  // namespace gazewright::app
