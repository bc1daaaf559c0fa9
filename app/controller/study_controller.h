#pragma once

#include "analysis/evaluation/analysis.h"
#include "app/controller/jobs.h"
#include "app/controller/study_editor.h"

namespace gazewright::app {

// Owns the open study, the analysis options and the cache, and keeps the analysis current: a load, an edit or a change
// of options cancels the running analysis and starts another. A result for outdated input is never published.
class StudyController final : public QObject {
  Q_OBJECT

 public:
  explicit StudyController(Jobs& jobs);

  // Loads the study at `path` (its directory or its study.toml) asynchronously, cancelling any pending load.
  // `message` is passed on to `studyLoaded`.
  void openStudy(const Path& path, const std::string& message = {});
  void reloadStudy(const std::string& message = {}) { openStudy(getStudy()->layout.root, message); }
  // Cancels the pending load, the analysis and all other jobs.
  void cancelJobs();
  // Clears the undo stack. Restores the saved options and resets the cache unless `study` has the directory of the open
  // study.
  void setStudy(std::shared_ptr<const Study> study);
  // Also saves `options` with the study, in the background.
  void setOptions(analysis::AnalysisOptions options);
  void setTimeCourseOptions(const analysis::TimeCourseOptions& time_course);
  // Takes effect at the next reload, which adding or removing a model requires anyway.
  void setModelEnabled(const analysis::ModelId& model, bool is_enabled);
  // While `is_deferred`, an analysis stops before the models, which run once it is cleared.
  void setModelsDeferred(bool is_deferred);

  // Both are null until a study is open.
  [[nodiscard]] const std::shared_ptr<const Study>& getStudy() const { return editor_.getStudy(); }
  [[nodiscard]] const std::shared_ptr<const analysis::Analysis>& getAnalysis() const { return analysis_; }
  [[nodiscard]] const analysis::AnalysisOptions& getOptions() const { return options_; }
  [[nodiscard]] StudyEditor& getEditor() { return editor_; }
  [[nodiscard]] Jobs& getJobs() const { return *jobs_; }
  // Returns whether a job or a save is running.
  [[nodiscard]] bool isBusy() const {
    return jobs_->getActivity() || editor_.isBusy() || view_file_pool_.activeThreadCount() > 0;
  }

 Q_SIGNALS:
  // `is_reload` is false if the study is from another directory than the previous one.
  void studyReplaced(bool is_reload);
  void studyLoaded(const std::string& message);
  // A load or an edit failed. `error` is empty if the user cancelled.
  void storageFailed(const QString& error);
  // The options are in effect but could not be saved, as in a read-only study.
  void optionsNotSaved(const QString& message);
  // `getAnalysis` is outdated until the next `analysisChanged`.
  void analysisInvalidated();
  // `is_complete` is false for an analysis that another will follow. `model_error` is set if the models were not run.
  void analysisChanged(bool is_complete, const QString& model_error);
  // `error` is empty if the user cancelled.
  void analysisFailed(const QString& error);

 private:
  [[nodiscard]] bool hasRunModels() const;
  void restoreOptions(const Study& study);
  void storeOptions(analysis::AnalysisOptions options);
  void invalidateAnalysis();
  // Analyses without the models first, so that the subjects' data is visible while the models run. If
  // `models_are_cached`, as after an edit, that preliminary analysis is skipped.
  void startAnalysis(bool models_are_cached = false);
  void startAnalysisJob(const QString& label, const analysis::AnalysisOptions& options, bool is_complete,
                        const Jobs::ErrorCallback& on_failed);
  void startModelJob();

  Jobs* jobs_;
  StudyEditor editor_;
  std::shared_ptr<Cache> cache_;
  analysis::AnalysisOptions options_;
  std::shared_ptr<const analysis::Analysis> analysis_;
  int save_count_ = 0;  // Incremented each time all pending edits have been saved.
  bool are_models_deferred_ = false;
  bool is_model_job_pending_ = false;
  Jobs::Handle load_job_;
  Jobs::Handle analysis_job_;
  std::string view_file_error_;  // Reported with the next `studyLoaded`.
  CallbackQueue callback_queue_;
  QThreadPool view_file_pool_;
};

}  // namespace gazewright::app
