#include "app/gui/main_window.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QImageReader>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>
#include <QProgressBar>
#include <QScreen>
#include <QStatusBar>
#include <algorithm>

#include "app/controller/recent_studies.h"
#include "app/controller/session_lists.h"
#include "app/controller/status_messages.h"
#include "app/gui/design/design_page.h"
#include "app/gui/dialogs/file_drop.h"
#include "app/gui/dialogs/study_dialogs.h"
#include "app/gui/pages/start_page.h"
#include "app/gui/rig_check/rig_check_dialog.h"
#include "app/gui/run/live_run.h"
#include "app/gui/run/run_dialog.h"
#include "app/gui/workspace.h"
#include "core/storage/study_files.h"
#include "core/storage/study_merge.h"

namespace gazewright::app {

MainWindow::MainWindow() {
  setWindowTitle("Gazewright");
  constexpr QSize kPreferredSize(1360, 820);
  resize(kPreferredSize.boundedTo(screen()->availableSize()));
  if (size() != kPreferredSize)
    setWindowState(Qt::WindowMaximized);  // Otherwise the title bar pushes the status bar off the screen.
  QMenu* menu = menuBar()->addMenu("&Study");
  const auto add_action = [&](const QString& text, const QString& shortcut, const QString& status_tip, auto slot) {
    QAction* new_action = menu->addAction(text, QKeySequence(shortcut), this, slot);
    new_action->setStatusTip(status_tip);
    return new_action;
  };
  QAction* demo_action =
      add_action("&Demo study", "", "Four simulated subjects on four scenes, to explore at once. It needs no camera.",
                 &MainWindow::openDemoStudy);
  QAction* create_action =
      add_action("&New study…", "Ctrl+N", "Start from a template, on generated scenes or on your own images.",
                 &MainWindow::createNewStudy);
  QAction* open_action = add_action("&Open…", "Ctrl+O", "Go on with a study that is in a folder on this computer.",
                                    &MainWindow::browseForStudy);
  QAction* import_action =
      add_action("&Import…", "Ctrl+I", "Bring in recordings from another tracker, or a dataset. Or drop them here.",
                 [this] { importFiles({}); });
  menu->addSeparator();
  QAction* design_action = add_action("Desi&gn", "Ctrl+P", "The screens, trials, blocks, texts and settings.",
                                      [this] { workspace_->openDesignPage(); });
  QAction* run_action = add_action("&Run a subject…", "Ctrl+R", "Calibrate a subject and run the protocol full screen.",
                                   &MainWindow::runSubject);
  const std::array study_actions{
      design_action, run_action,
      add_action("Re&load", "F5", "Read the study's folder again.", [this] { controller_.reloadStudy(); }),
      add_action("&Merge…", "", "Add the sessions, corrections and withdrawals of another copy of this study.",
                 &MainWindow::mergeOtherCopy),
      add_action("&Export…", "", "Share the study as BIDS or as a plain dataset.", &MainWindow::exportOpenStudy)};
  for (QAction* action : study_actions) action->setEnabled(false);
  menu->addSeparator();
  add_action("&Check the rig…", "", "Measure the monitor's timing and a gaze source's rate, precision and data loss.",
             [this] {
               const Path directory = getStudyDirectory();
               showRigCheckDialog(this, directory.empty() ? std::nullopt : std::optional(directory));
             });
  menu->addSeparator();
  add_action("&Quit", "Ctrl+Q", "", &QWidget::close);
  menuBar()->addMenu("&Help")->addAction("&About", this, [this] {
    QMessageBox::about(this, "About Gazewright",
                       "Gazewright " GAZEWRIGHT_VERSION
                       "\nFree software under the GNU General Public License, version 3.");
  });

  auto* start_page = new StartPage({demo_action, create_action, open_action, import_action});
  page_stack_->addWidget(start_page);
  connect(start_page, &StartPage::recentStudySelected, this,
          [this](const QString& directory) { openStudy(directory.toStdString()); });
  workspace_ = new Workspace(controller_, {import_action, run_action}, study_actions.back());
  page_stack_->addWidget(workspace_);
  connect(&controller_, &StudyController::studyLoaded, this, [=, this](const std::string& message) {
    setWindowTitle(pathToQString(getStudyDirectory().filename()) + " – Gazewright");
    addRecentStudy(getStudyDirectory());
    for (QAction* action : study_actions) action->setEnabled(true);
    page_stack_->setCurrentWidget(workspace_);
    statusBar()->showMessage(toQString(message));
  });
  connect(&controller_, &StudyController::storageFailed, this,
          [this](const QString& error) { showError(this, error); });
  setCentralWidget(page_stack_);
  buildStatusBar();
  acceptDroppedFiles(*this, [this](const std::vector<Path>& paths) { openDroppedFiles(paths); });
}

// The pages hold job handles, so they must be destroyed before `jobs_` and `controller_`.
MainWindow::~MainWindow() { delete page_stack_; }

void MainWindow::openStudy(const Path& directory) {
  if (workspace_->getDesignPage().finishEditing()) controller_.openStudy(directory);
}

bool MainWindow::isBusy() const { return controller_.isBusy() || workspace_->getDesignPage().isSaving(); }

void MainWindow::closeEvent(QCloseEvent* event) { event->setAccepted(workspace_->getDesignPage().finishEditing()); }

void MainWindow::buildStatusBar() {
  QLabel* label = makeLabel("", "caption");
  label->setWordWrap(false);
  auto* progress_bar = new QProgressBar;
  progress_bar->setFixedWidth(220);
  progress_bar->setTextVisible(false);
  QWidget* progress_panel =
      makePanel(makeRow({label, progress_bar, makeButton("Cancel", [this] { jobs_.cancelAll(); })}));
  statusBar()->addPermanentWidget(progress_panel);
  statusBar()->setMinimumHeight(progress_panel->sizeHint().height() + 8);
  progress_panel->hide();
  connect(&jobs_, &Jobs::activityPolled, progress_panel, [=](const std::optional<Jobs::Activity>& activity) {
    progress_panel->setVisible(activity.has_value());
    if (!activity) return;
    label->setText(activity->label);
    progress_bar->setValue(qRound(100 * activity->fraction));
  });
}

Path MainWindow::getStudyDirectory() const {
  return controller_.getStudy() ? controller_.getStudy()->layout.root : Path();
}

bool MainWindow::checkIdle() {
  if (!exclusive_job_) return workspace_->getDesignPage().finishEditing();
  showError(this, "Another operation is running. Wait for it to finish, or cancel it in the status bar.");
  return false;
}

void MainWindow::startExclusiveJob(const QString& label, auto work, auto on_success) {
  const auto on_finished = [this, on_success = std::move(on_success)](const auto& result) {
    exclusive_job_.reset();
    on_success(result);
  };
  exclusive_job_ = jobs_.startJob(label, std::move(work), on_finished, [this](const QString& error) {
    exclusive_job_.reset();
    showError(this, error);
  });
}

void MainWindow::prepareAndOpenStudy(const QString& label, const Path& directory,
                                     std::function<std::string(const Progress&)> work) {
  startExclusiveJob(label, std::move(work),
                    [this, directory](const std::string& message) { controller_.openStudy(directory, message); });
}

void MainWindow::openDemoStudy() {
  if (!checkIdle()) return;
  prepareAndOpenStudy("Running the simulated subjects", getDemoDirectory(), [](const Progress& progress) {
    ensureDemoStudy(getDemoDirectory(), progress);
    return "";
  });
}

void MainWindow::createNewStudy() {
  if (!checkIdle()) return;
  const auto request = promptForNewStudy(this);
  if (!request) return;
  prepareAndOpenStudy("Drawing the scenes", request->directory, [request](const Progress& progress) {
    createStudy(*request, progress);
    return request->is_empty ? "Add your images under Trials."
                             : "The study is ready. Edit its design, or run a subject.";
  });
}

void MainWindow::browseForStudy() {
  const QString directory = QFileDialog::getExistingDirectory(this, "Open a study's folder");
  if (!directory.isEmpty()) openStudy(directory.toStdString());
}

void MainWindow::openDroppedFiles(const std::vector<Path>& paths) {
  const auto is_image = [](const Path& path) { return !QImageReader::imageFormat(pathToQString(path)).isEmpty(); };
  DesignPage& design_page = workspace_->getDesignPage();
  design_page.isVisible() && std::ranges::all_of(paths, is_image) ? design_page.addImages(paths) : importFiles(paths);
}

void MainWindow::importFiles(const std::vector<Path>& paths) {
  if (paths.size() == 1 && isStudy({paths.front()})) return openStudy(paths.front());
  if (!checkIdle()) return;
  Path directory = getStudyDirectory();
  if (directory.empty() || directory == getDemoDirectory()) directory = findUnusedDirectory("Imported study");
  const auto request = promptForImport(this, jobs_, {directory, paths});
  if (!request) return;
  const auto import_files = [request](const Progress& progress) {
    return importIntoStudy(request->study_directory, request->paths, request->options, progress);
  };
  startExclusiveJob("Importing", import_files, [this, request](const ImportSummary& summary) {
    controller_.openStudy(request->study_directory, summary.formatMessage());
    showWarnings(this, "The import is complete.", summary.warnings);
  });
}

void MainWindow::exportOpenStudy() {
  const Path directory = getStudyDirectory();
  ExportRequest request{directory.string() + " export"};
  analysis::SelectionOptions selection_options;
  if (!checkIdle() || !promptForExport(this, request, selection_options)) return;
  startExclusiveJob(
      "Exporting",
      [=](const Progress& progress) { return exportStudyWithKeyFile(directory, selection_options, request, progress); },
      [this](const std::string& message) { statusBar()->showMessage(toQString(message)); });
}

void MainWindow::mergeOtherCopy() {
  if (!checkIdle()) return;
  const StudyLayout study{getStudyDirectory()};
  const auto other_directory = promptForMergeSource(this, study);
  if (!other_directory) return;
  const auto merge_studies = [study, other = StudyLayout{*other_directory}](const Progress& progress) {
    return mergeStudies(study, other, progress);
  };
  startExclusiveJob("Merging", merge_studies, [this, study](const MergeSummary& summary) {
    controller_.openStudy(study.root, formatSentence(summary.formatSummary()));
    showWarnings(this, "The merge is complete.", summary.warnings);
  });
}

void MainWindow::runSubject() {
  if (!checkIdle()) return;
  runOrShowError(this, [this] {
    const Path directory = getStudyDirectory();
    RunDialog dialog({.study = directory}, this, listResumableSessions(*controller_.getStudy()));
    if (dialog.exec() != QDialog::Accepted) return;
    const auto prepare_run = [request = dialog.getRequest()](const Progress& progress) {
      return std::make_shared<experiment::Run>(request, progress);
    };
    const auto execute_run = [this, directory,
                              monitor = QPointer(dialog.getMonitor())](const std::shared_ptr<experiment::Run>& run) {
      controller_.cancelJobs();  // They would compete with the run for CPU time.
      std::string message;
      runOrShowError(this, [&] { message = runLiveSession(*run, monitor).formatSummary(); });
      controller_.openStudy(directory, message);
    };
    startExclusiveJob("Checking the images and the disk", prepare_run, execute_run);
  });
}

}  // namespace gazewright::app
