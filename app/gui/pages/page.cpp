#include "app/gui/pages/page.h"

#include <utility>

#include "app/gui/dialogs/fit_dialog.h"

namespace gazewright::app {

Page::Page(const QString& title, Jobs& jobs) : jobs_(&jobs) {
  setObjectName(title);
  body_layout_->setContentsMargins(0, 0, 0, 0);
  body_layout_->setSpacing(8);
  body_layout_->addLayout(tool_row_);
  tool_row_->addSpacing(16);
  // Short enough that stale results are not mistaken for new ones, and long enough that fast jobs do not flicker.
  placeholder_timer_.setInterval(200);
  placeholder_timer_.setSingleShot(true);
  connect(&placeholder_timer_, &QTimer::timeout, this, [this] { showMessage("Computing…"); });
}

void Page::setAnalysis(std::shared_ptr<const analysis::Analysis> analysis, bool is_complete) {
  releaseInBackground(std::exchange(analysis_, std::move(analysis)));
  is_analysis_complete_ = is_complete;
  is_invalidated_ = false;
  job_.reset();
  placeholder_timer_.stop();
  needs_refresh_ = !isVisible();
  needs_refresh_ ? cancelComputation("Computing…") : refreshContent();
}

void Page::invalidateResults() {
  is_invalidated_ = true;
  enterPendingState();
}

void Page::showEvent(QShowEvent* /*event*/) {
  if (std::exchange(needs_refresh_, false)) refreshContent();
}

void Page::enterPendingState() {
  job_.reset();
  setExportable({});
  if (!placeholder_timer_.isActive()) placeholder_timer_.start();
}

void Page::cancelComputation(const QString& message) {
  enterPendingState();
  placeholder_timer_.stop();
  showMessage(message);
}

void Page::onJobFailed(const QString& error) {
  needs_refresh_ = true;
  cancelComputation(formatJobError(error));
}

void Page::fitModel(analysis::BuiltinModel model, std::vector<std::string> model_options) {
  showFitDialog(this, *jobs_, analysis_, model, std::move(model_options), [this] { Q_EMIT studyChanged(); });
}

QStringList Page::getImageNames() const {
  return toQStringList(analysis_->getSelection().images, [](const auto& image) { return image.stimulus->getName(); });
}

void Page::setExportable(Exportable content) {
  if (!export_button_) return;
  if (is_invalidated_) {
    content = {};
    placeholder_timer_.start();
  }
  export_button_->setExportable(std::move(content));
}

QBoxLayout* Page::addControlRow() {
  auto* row = new QHBoxLayout;
  body_layout_->insertLayout(0, row);
  return row;
}

}  // namespace gazewright::app
