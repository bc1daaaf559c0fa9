#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "app/controller/study_controller.h"

namespace gazewright::app {

class Workspace;

class MainWindow final : public QMainWindow {
 public:
  MainWindow();
  ~MainWindow() override;

  void openStudy(const Path& directory);
  [[nodiscard]] bool isBusy() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void buildStatusBar();
  // Returns an empty path while no study is open.
  [[nodiscard]] Path getStudyDirectory() const;
  // Returns false and shows an error if an exclusive job is running. Call it before `startExclusiveJob`: only one such
  // job runs at a time, and only the user cancels it. Also saves the design, which such a job may read.
  [[nodiscard]] bool checkIdle();
  void startExclusiveJob(const QString& label, auto work, auto on_success);
  // Runs `work` as the exclusive job, then opens the study in `directory` and shows the message that `work` returned.
  void prepareAndOpenStudy(const QString& label, const Path& directory,
                           std::function<std::string(const Progress&)> work);

  void openDemoStudy();
  void createNewStudy();
  void browseForStudy();
  void openDroppedFiles(const std::vector<Path>& paths);
  void importFiles(const std::vector<Path>& paths);
  void exportOpenStudy();
  void mergeOtherCopy();
  void runSubject();

  Jobs jobs_;
  StudyController controller_{jobs_};
  Jobs::Handle exclusive_job_;
  QStackedWidget* page_stack_ = new QStackedWidget(this);
  Workspace* workspace_ = nullptr;
};

}  // namespace gazewright::app
