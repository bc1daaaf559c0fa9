#pragma once

#include <QDialog>
#include <QProgressBar>

#include "app/controller/jobs.h"
#include "app/gui/widgets/controls.h"

namespace gazewright::app {

// A modal dialog that shows the progress and then the outcome of a job. Closing it cancels the job and deletes it.
class JobDialog final : public QDialog {
 public:
  struct Options {
    QString title;
    QString status;
    QString failure_prefix;      // Precedes the error message of a failed job.
    QString action_label;        // Of the button that `showSuccess` enables.
    QWidget* content = nullptr;  // Optional; shown below the progress bar.
  };

  JobDialog(QWidget* parent, Jobs& jobs, const Options& options);

  // Replaces the current job.
  void startJob(const QString& label, auto work, auto on_done) {
    job_ = jobs_->startJob(label, std::move(work), std::move(on_done), [this](const QString& error) {
      error.isEmpty() ? reject() : showOutcome(failure_prefix_ + error);
    });
  }
  void connectAction(auto on_clicked) { connect(action_button_, &QPushButton::clicked, this, std::move(on_clicked)); }
  void showSuccess(const QString& message);

 private:
  void showOutcome(const QString& message);

  Jobs* jobs_;
  QString failure_prefix_;
  QLabel* status_label_;
  QPushButton* action_button_;
  QPushButton* close_button_ = makeButton("Cancel", [this] { reject(); });
  QProgressBar* progress_bar_ = new QProgressBar;
  Jobs::Handle job_;
};

}  // namespace gazewright::app
