#include "app/gui/dialogs/job_dialog.h"

namespace gazewright::app {

JobDialog::JobDialog(QWidget* parent, Jobs& jobs, const Options& options)
    : QDialog(parent),
      jobs_(&jobs),
      failure_prefix_(options.failure_prefix),
      status_label_(makeLabel(options.status)),
      action_button_(makeButton(options.action_label, [] {}, "primary")) {
  setWindowTitle(options.title);
  setAttribute(Qt::WA_DeleteOnClose);
  setModal(true);
  setMinimumWidth(460);
  setLayout(makeColumn({makeLabel(options.title, "title"),
                        status_label_,
                        progress_bar_,
                        {options.content, 1},
                        makeRow({kStretch, close_button_, action_button_})}));
  action_button_->setDefault(true);
  action_button_->setEnabled(false);
  progress_bar_->setTextVisible(false);
  // The maximum keeps the bar from restarting with a second job.
  connect(&jobs, &Jobs::activityPolled, this, [this](const std::optional<Jobs::Activity>& activity) {
    if (activity) progress_bar_->setValue(std::max(progress_bar_->value(), qRound(100 * activity->fraction)));
  });
}

void JobDialog::showSuccess(const QString& message) {
  showOutcome(message);
  action_button_->setEnabled(true);
}

void JobDialog::showOutcome(const QString& message) {
  status_label_->setText(message);
  progress_bar_->hide();
  close_button_->setText("Close");
  resize(width(), std::max(height(), heightForWidth(width())));
}

}  // namespace gazewright::app
