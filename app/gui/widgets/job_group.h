#pragma once

#include "app/controller/jobs.h"
#include "app/gui/widgets/messages.h"
#include "core/base/files.h"

namespace gazewright::app {

// The jobs that the user starts from a widget. A new job does not cancel earlier ones, and errors appear in a dialog.
class JobGroup {
 public:
  JobGroup(Jobs& jobs, QWidget* parent) : jobs_(&jobs), parent_(parent) {}

  void startJob(const QString& label, auto work, auto on_done) {
    handles_.push_back(
        jobs_->startJob(label, std::move(work), std::move(on_done), std::bind_front(showError, parent_)));
  }

  // Replaces `file` atomically with the bytes that `write_bytes` passes to its sink. Does nothing if `file` is empty.
  void saveFile(const Path& file, const std::function<void(const ByteSink&, const Progress&)>& write_bytes);

 private:
  Jobs* jobs_;
  QWidget* parent_;
  std::vector<Jobs::Handle> handles_;
};

// Returns an empty path if the user cancels.
[[nodiscard]] Path promptForSavePath(QWidget* parent, const QString& name, const QString& extension);

}  // namespace gazewright::app
