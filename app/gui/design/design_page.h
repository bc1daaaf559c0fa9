#pragma once

#include <QLabel>
#include <QListWidget>
#include <QTabWidget>
#include <QUndoStack>
#include <vector>

#include "app/controller/design/design_checker.h"
#include "app/controller/study_controller.h"
#include "app/gui/pages/page.h"

namespace gazewright::app {

class ScreensTab;
class TrialsTab;

// Edits study.toml and trials.csv. Each edit is saved and checked at once; the study is reloaded when the page is left.
class DesignPage final : public Page {
 public:
  explicit DesignPage(StudyController& controller);
  ~DesignPage() override;

  // Saves the pending edits. If that fails, asks whether to discard them, and returns false if the user declines.
  [[nodiscard]] bool finishEditing();
  // Saves the pending edits, and emits `studyChanged` if the files have changed since the study was loaded.
  void publishChanges();
  void addImages(const std::vector<Path>& images);

  [[nodiscard]] QUndoStack& getUndoStack() { return document_.getUndoStack(); }
  [[nodiscard]] bool isSaving() const { return document_.isBusy(); }

 private:
  void refreshContent() override {}
  void showEvent(QShowEvent* event) override;

  [[nodiscard]] QWidget* makeStorageErrorPanel();
  void showStudy(bool is_reload);
  void showDocument();
  void showReport();
  void showProblemLocation(const DesignProblem& problem);

  StudyController* controller_;
  DesignDocument document_;
  DesignChecker checker_;
  QTabWidget* tabs_ = new QTabWidget;
  ScreensTab* screens_tab_;
  TrialsTab* trials_tab_;
  QWidget* procedure_tab_;
  QLabel* summary_label_ = makeLabel("", "caption");
  QListWidget* problem_list_ = new QListWidget;
  bool is_study_outdated_ = false;
};

}  // namespace gazewright::app
