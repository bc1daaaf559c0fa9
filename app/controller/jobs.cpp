#include "app/controller/jobs.h"

#include <ranges>

namespace gazewright::app {

Jobs::Jobs() {
  connect(&poll_timer_, &QTimer::timeout, this, [this] {
    const auto activity = getActivity();
    if (!activity) poll_timer_.stop();
    Q_EMIT activityPolled(activity);
  });
}

Jobs::Handle Jobs::launchJob(const QString& label, std::function<void(const Progress&)> work,
                             const std::function<void()>& on_done, const ErrorCallback& on_failed) {
  const auto job = running_jobs_.emplace(running_jobs_.end());
  job->label = label;
  const auto finish_job = [this, job, on_done, on_failed](const std::optional<QString>& error) {
    const bool has_handle = !job->handle.expired();
    running_jobs_.erase(job);
    if (has_handle) error ? on_failed(*error) : on_done();
  };
  job->thread = std::jthread([this, job, finish_job, work = std::move(work)](const std::stop_token& stop) {
    std::optional<QString> error;
    try {
      work(Progress([job](double fraction) { job->fraction = fraction; }, stop));
    } catch (const Cancelled&) {
      error = QString();
    } catch (const std::exception& exception) {
      error = QString::fromUtf8(exception.what());
    }
    callback_queue_.postCallback([finish_job, error] { finish_job(error); });
  });
  const auto cancel_job = [stop = job->thread.get_stop_source()](void* /*token*/) mutable { stop.request_stop(); };
  Handle handle(this, cancel_job);
  job->handle = handle;
  if (!poll_timer_.isActive()) poll_timer_.start(100);
  return handle;
}

void Jobs::cancelAll() {
  for (RunningJob& job : running_jobs_) job.thread.request_stop();
}

std::optional<Jobs::Activity> Jobs::getActivity() const {
  for (const RunningJob& job : std::views::reverse(running_jobs_)) {
    if (!job.handle.expired()) return Activity{job.label, job.fraction};
  }
  return std::nullopt;
}

}  // namespace gazewright::app
