#include "app/controller/study_controller.h"

#include <format>
#include <utility>
#include "analysis/evaluation/study_cache.h"
#include "app/controller/session_lists.h"
#include "app/controller/view_file.h"
#include "core/storage/study_loader.h"

namespace gazewright::app {

StudyController::StudyController(Jobs& jobs) : jobs_(&jobs) {
  view_file_pool_.setMaxThreadCount(1);
  connect(&editor_, &StudyEditor::editStarted, this, &StudyController::invalidateAnalysis);
  connect(&editor_, &StudyEditor::editsSaved, this, [this] {
    ++save_count_;
    startAnalysis(hasRunModels());
  });
  connect(&editor_, &StudyEditor::reloadRequired, this, [this](const QString& error) {
    reloadStudy();
    if (!error.isEmpty()) Q_EMIT storageFailed(error);
  });
}

void StudyController::openStudy(const Path& path, const std::string& message) {
  const auto read_study = [path](const Progress& progress) {
    const Path root = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    return std::make_shared<const Study>(
        loadStudy(root.filename() == "study.toml" ? root.parent_path() : root, progress));
  };
  const auto on_loaded = [this, message, initial_save_count = save_count_](std::shared_ptr<const Study> study) {
    // An edit saved during the load may be missing from `study`.
    if (save_count_ != initial_save_count) return openStudy(study->layout.root, message);
    setStudy(std::move(study));
    const std::string view_file_error = std::exchange(view_file_error_, {});
    Q_EMIT studyLoaded(view_file_error.empty() ? message : std::format("{} {}", message, view_file_error));
  };
  load_job_ = jobs_->startJob("Opening the study", read_study, on_loaded,
                              [this](const QString& error) { Q_EMIT storageFailed(error); });
}

void StudyController::cancelJobs() {
  load_job_.reset();
  jobs_->cancelAll();
}

void StudyController::setStudy(std::shared_ptr<const Study> study) {
  const bool is_reload = getStudy() && getStudy()->layout.root == study->layout.root;
  if (!is_reload) restoreOptions(*study);
  if (options_.selection.screen && !std::ranges::contains(collectScreenNames(*study), *options_.selection.screen))
    options_.selection.screen.reset();
  std::erase_if(options_.selection.subjects, [subjects = listSubjects(*study)](const std::string& subject) {
    return !std::ranges::contains(subjects, subject);
  });
  std::erase_if(options_.selection.images, [&](const std::string& image) { return !study->stimuli.contains(image); });
  // A reloaded study retains its cached model runs, unless its stimulus count requires a different cache size.
  if (!is_reload || getStudy()->stimuli.size() != study->stimuli.size())
    releaseInBackground(std::exchange(cache_, analysis::makeStudyCache(*study)));
  editor_.resetStudy(std::move(study));
  Q_EMIT studyReplaced(is_reload);
  // An empty analysis clears the previous study's results while this one is analysed.
  analysis_ = std::make_shared<const analysis::Analysis>(std::make_shared<const Study>(), analysis::AnalysisOptions());
  Q_EMIT analysisChanged(false, {});
  startAnalysis();
}

void StudyController::setOptions(analysis::AnalysisOptions options) {
  storeOptions(std::move(options));
  startAnalysis();
}

void StudyController::setTimeCourseOptions(const analysis::TimeCourseOptions& time_course) {
  analysis::AnalysisOptions options = options_;
  options.time_course = time_course;
  storeOptions(std::move(options));
  startAnalysis(hasRunModels());
}

bool StudyController::hasRunModels() const {
  return analysis_->getModels().size() + analysis_->getModelFailures().size() == options_.models.size();
}

void StudyController::restoreOptions(const Study& study) {
  view_file_error_.clear();
  try {
    options_ = readViewFile(study);
  } catch (const Error& error) {
    options_ = makeDefaultOptions(study);
    view_file_error_ = std::format("The saved selection was not restored. {}", error.what());
  }
}

void StudyController::storeOptions(analysis::AnalysisOptions options) {
  runInPool(view_file_pool_, [this, study = getStudy(), previous = options_, options] {
    try {
      updateViewFile(*study, previous, options);
    } catch (const std::exception& error) {
      const QString message = QString("The selection applies to this window only. %1").arg(error.what());
      callback_queue_.postCallback([this, message] { Q_EMIT optionsNotSaved(message); });
    }
  });
  options_ = std::move(options);
}

void StudyController::setModelEnabled(const analysis::ModelId& model, bool is_enabled) {
  analysis::AnalysisOptions options = options_;
  std::erase(options.models, model);
  if (is_enabled) options.models.push_back(model);
  storeOptions(std::move(options));
}

void StudyController::setModelsDeferred(bool is_deferred) {
  are_models_deferred_ = is_deferred;
  if (is_model_job_pending_) startModelJob();
}

void StudyController::invalidateAnalysis() {
  is_model_job_pending_ = false;
  analysis_job_.reset();
  Q_EMIT analysisInvalidated();
}

void StudyController::startAnalysis(bool models_are_cached) {
  invalidateAnalysis();
  if (editor_.isBusy()) return;
  const auto on_failed = [this, models_are_cached](const QString& error) {
    // A model may have caused the failure, in which case the preliminary analysis can still show the subjects.
    if (models_are_cached && !error.isEmpty()) return startAnalysis();
    Q_EMIT analysisFailed(error);
  };
  analysis::AnalysisOptions preliminary_options = options_;
  preliminary_options.models.clear();
  preliminary_options.model_options.clear();
  startAnalysisJob("Analysing", models_are_cached ? options_ : preliminary_options, models_are_cached, on_failed);
}

void StudyController::startAnalysisJob(const QString& label, const analysis::AnalysisOptions& options, bool is_complete,
                                       const Jobs::ErrorCallback& on_failed) {
  const auto analyse = [study = getStudy(), options, cache = cache_](const Progress& progress) {
    return std::make_shared<const analysis::Analysis>(study, options, progress, cache);
  };
  const auto on_analysed = [this, is_complete](std::shared_ptr<const analysis::Analysis> result) {
    analysis_ = std::move(result);
    Q_EMIT analysisChanged(is_complete, {});
    if (!is_complete) startModelJob();
  };
  analysis_job_ = jobs_->startJob(label, analyse, on_analysed, on_failed);
}

void StudyController::startModelJob() {
  is_model_job_pending_ = are_models_deferred_;
  if (is_model_job_pending_) return;
  startAnalysisJob("Running the models", options_, true,
                   [this](const QString& error) { Q_EMIT analysisChanged(true, "The models were not run. " + error); });
}

}  // namespace gazewright::app
