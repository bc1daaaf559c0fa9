#pragma once

#include <QTimer>
#include <memory>

#include "analysis/evaluation/analysis.h"
#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/export_button.h"

namespace gazewright::app {

// A view of an analysis, with a title, a caption and a tool row. It computes only while it is visible.
class Page : public QWidget {
  Q_OBJECT

 public:
  Page(const QString& title, Jobs& jobs);

  // `is_complete` is false for the preliminary analysis without models, which the complete one will replace.
  void setAnalysis(std::shared_ptr<const analysis::Analysis> analysis, bool is_complete);
  // Called when the study or the options have changed. Disables export until the next `setAnalysis`.
  void invalidateResults();

 Q_SIGNALS:
  // The page has modified the study directory, which must be reloaded. `message` is then shown in the status bar.
  void studyChanged(const std::string& message = {});

 protected:
  virtual void refreshContent() = 0;
  // Replaces the results with `message`, after an error or when `placeholder_timer_` expires.
  virtual void showMessage(const QString& /*message*/) {}
  void showEvent(QShowEvent* event) override;

  // Cancels the page's pending job, runs `work` asynchronously, and passes its result to `on_success`.
  template <typename Work, typename Callback>
  void startComputation(const QString& label, Work work, Callback on_success) {
    enterPendingState();
    const auto on_finished = [this, on_success =
                                        std::move(on_success)](std::invoke_result_t<Work, const Progress&>&& result) {
      if (!is_invalidated_) placeholder_timer_.stop();
      on_success(std::move(result));
    };
    job_ = jobs_->startJob(label, std::move(work), on_finished, [this](const QString& error) { onJobFailed(error); });
  }
  // Cancels the pending job, if any, and shows `message`.
  void cancelComputation(const QString& message);

  // Runs `work`, which changes the study directory, asynchronously, and then emits `studyChanged`.
  void modifyStudy(const QString& label, auto work) {
    action_jobs_.startJob(label, std::move(work), [this](auto&&...) { Q_EMIT studyChanged(); });
  }
  // Fits `model` to the study in a dialog, and then emits `studyChanged`.
  void fitModel(analysis::BuiltinModel model, std::vector<std::string> model_options);

  // Returns a new button that exports the content last passed to `setExportable`.
  [[nodiscard]] QWidget* makeExportButton() { return export_button_ = new ExportButton(*jobs_); }
  void setExportable(Exportable content);
  // Inserts a row above the caption, for pages with many controls.
  [[nodiscard]] QBoxLayout* addControlRow();

  [[nodiscard]] const std::shared_ptr<const analysis::Analysis>& getAnalysis() const { return analysis_; }
  [[nodiscard]] bool isAnalysisComplete() const { return is_analysis_complete_; }
  [[nodiscard]] bool hasSessions() const { return !analysis_->getSelection().sessions.empty(); }
  [[nodiscard]] QStringList getImageNames() const;
  [[nodiscard]] JobGroup& getActionJobs() { return action_jobs_; }
  [[nodiscard]] Jobs& getJobs() const { return *jobs_; }
  [[nodiscard]] QBoxLayout* getToolRow() const { return tool_row_; }
  [[nodiscard]] QVBoxLayout* getBodyLayout() const { return body_layout_; }
  void setCaption(const QString& text) { caption_label_->setText(text); }

 private:
  void enterPendingState();
  void onJobFailed(const QString& error);

  Jobs* jobs_;
  JobGroup action_jobs_{*jobs_, this};
  QVBoxLayout* body_layout_ = new QVBoxLayout(this);
  QLabel* caption_label_ = makeLabel("", "caption");
  QBoxLayout* tool_row_ = makeRow({{caption_label_, 1}});
  ExportButton* export_button_ = nullptr;
  std::shared_ptr<const analysis::Analysis> analysis_;
  bool is_analysis_complete_ = false;
  bool needs_refresh_ = false;
  bool is_invalidated_ = false;
  QTimer placeholder_timer_;
  Jobs::Handle job_;
};

inline constexpr const char* kNoDataMessage = "Nothing is recorded yet. Run a subject, or import a dataset.";
inline constexpr const char* kNoImagesMessage =
    "This study has no images yet. Add your own under Design, or import a dataset.";

// Returns the placeholder text for a failed job. An empty `error` means that the job was cancelled.
[[nodiscard]] inline QString formatJobError(const QString& error) {
  return error.isEmpty() ? "Cancelled. Press F5 to compute it after all." : error;
}

}  // namespace gazewright::app
