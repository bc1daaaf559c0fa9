#include "app/gui/design/design_page.h"

#include <QMessageBox>
#include <algorithm>
#include <utility>

#include "app/controller/status_messages.h"
#include "app/gui/design/screens_tab.h"
#include "app/gui/design/settings_tabs.h"
#include "app/gui/design/trials_tab.h"
#include "core/base/text.h"

namespace gazewright::app {

DesignPage::DesignPage(StudyController& controller)
    : Page("Design", controller.getJobs()),
      controller_(&controller),
      checker_(document_, controller.getJobs()),
      screens_tab_(new ScreensTab(document_, checker_, controller.getJobs())),
      trials_tab_(new TrialsTab(document_, checker_, controller.getJobs(),
                                [this](int row_index) {
                                  tabs_->setCurrentWidget(screens_tab_);
                                  screens_tab_->selectTrial(row_index);
                                })),
      procedure_tab_(makeProcedureTab(document_)) {
  checker_.resetStimuli(nullptr);
  tabs_->setObjectName("design_tabs");
  tabs_->addTab(screens_tab_, "Screens");
  tabs_->addTab(trials_tab_, "Trials");
  tabs_->addTab(procedure_tab_, "Order and blocks");
  tabs_->addTab(makeTextsTab(document_), "Texts");
  tabs_->addTab(makeCalibrationTab(document_), "Calibration");
  tabs_->addTab(makeCameraTab(document_), "Camera");
  tabs_->addTab(makeAnalysisTab(document_), "Analysis");
  for (int index = 0; index < tabs_->count(); ++index) tabs_->widget(index)->layout()->setContentsMargins(0, 10, 0, 0);
  QBoxLayout* undo_row = makeRow({}, 6);
  addUndoButtons(undo_row, document_.getUndoStack());
  tabs_->setCornerWidget(makePanel(undo_row));
  summary_label_->setObjectName("design summary");
  problem_list_->setObjectName("problems");
  problem_list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  problem_list_->setUniformItemSizes(true);
  problem_list_->hide();
  // The page has no caption.
  getToolRow()->itemAt(0)->widget()->hide();
  addItems(getBodyLayout(), {makeStorageErrorPanel(), {tabs_, 1}, problem_list_, summary_label_});

  const auto show_location = [this](QListWidgetItem* item) {
    showProblemLocation(DesignProblem(checker_.getReport().problems.at(problem_list_->row(item))));
  };
  connect(problem_list_, &QListWidget::itemClicked, this, show_location);
  connect(problem_list_, &QListWidget::itemActivated, this, show_location);
  connect(&document_, &DesignDocument::contentsChanged, this, [this] { showDocument(); });
  connect(&document_, &DesignDocument::filesChanged, this, [this] { is_study_outdated_ = true; });
  connect(&checker_, &DesignChecker::reportChanged, this, [this] { showReport(); });
  connect(controller_, &StudyController::studyReplaced, this, [this](bool is_reload) { showStudy(is_reload); });
}

// The tabs refer to `document_` and `checker_`, so they must be destroyed first.
DesignPage::~DesignPage() { delete tabs_; }

QWidget* DesignPage::makeStorageErrorPanel() {
  QLabel* label = makeLabel("", "error");
  label->setObjectName("storage error");
  QPushButton* save_button = makeButton("Save my edits", [this] { document_.synchronise(OnConflict::Overwrite); });
  save_button->setToolTip("Tries again, and overwrites values that were changed elsewhere");
  QPushButton* discard_button = makeButton("Discard my edits", [this] { document_.discardUnsavedEdits(); });
  QWidget* panel = makePanel(makeRow({{label, 1}, save_button, discard_button}));
  panel->hide();
  connect(&document_, &DesignDocument::storageStateChanged, panel, [=, this] {
    label->setText((document_.hasUnsavedEdits() ? "Not saved. " : "") + document_.getStorageError());
    for (QPushButton* button : {save_button, discard_button}) button->setVisible(document_.hasUnsavedEdits());
    panel->setVisible(!document_.getStorageError().isEmpty());
  });
  return panel;
}

void DesignPage::showStudy(bool is_reload) {
  checker_.resetStimuli(controller_->getStudy());
  if (is_reload) {
    if (isVisible()) document_.synchronise();
    return showDocument();
  }
  trials_tab_->resetState();
  document_.openStudy(*controller_->getStudy());
  is_study_outdated_ = false;
}

// Other pages, the run dialog and other programs also write the files.
void DesignPage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  checker_.resetStimuli(is_study_outdated_ ? nullptr : controller_->getStudy());
  document_.synchronise();
  showDocument();
}

void DesignPage::showDocument() {
  if (!isVisible() || !controller_->getStudy()) return;
  screens_tab_->refreshContent();
  if (trials_tab_->isVisible()) trials_tab_->getGrid().refreshContent();
  checker_.startCheck();
}

void DesignPage::showReport() {
  constexpr int kMaxVisibleRowCount = 3;
  const DesignReport& report = checker_.getReport();
  const std::string state = report.problems.empty() ? "Ready to run" : formatCount(report.problems.size(), "problem");
  summary_label_->setText(toQString(state + " · " + report.summary));
  problem_list_->clear();
  for (const DesignProblem& problem : report.problems) {
    const QString message = toQString(formatSentence(problem.formatMessage()));
    (new QListWidgetItem(message.simplified(), problem_list_))->setToolTip(escapeToolTip(message));
  }
  problem_list_->setVisible(!report.problems.empty());
  if (!report.problems.empty())
    problem_list_->setFixedHeight(
        std::min(problem_list_->count(), kMaxVisibleRowCount) * problem_list_->sizeHintForRow(0) + 4);
}

void DesignPage::showProblemLocation(const DesignProblem& problem) {
  const std::vector<Trial>& trials = document_.getTrials();
  const auto trial = std::ranges::find(trials, problem.trial_number, &Trial::number);
  const auto row_index = static_cast<int>(trial - trials.begin());
  if (problem.screen && (problem.column.empty() || trial == trials.end())) {
    tabs_->setCurrentWidget(screens_tab_);
    screens_tab_->selectScreen(*problem.screen);
    if (trial != trials.end()) screens_tab_->selectTrial(row_index);
  } else if (trial != trials.end()) {
    tabs_->setCurrentWidget(trials_tab_);
    trials_tab_->getGrid().selectCell(row_index, problem.column);
  } else if (document_.getProtocol().getScreens().empty()) {
    tabs_->setCurrentWidget(screens_tab_);
  } else {
    tabs_->setCurrentWidget(trials.empty() ? trials_tab_ : procedure_tab_);
  }
}

void DesignPage::addImages(const std::vector<Path>& images) {
  tabs_->setCurrentWidget(trials_tab_);
  trials_tab_->addImages(images);
}

bool DesignPage::finishEditing() {
  if (trials_tab_->isCopyingImages()) {
    showError(this, "Images are being copied. Wait until their trials are listed, or cancel in the status bar.");
    return false;
  }
  trials_tab_->getGrid().commitOpenEditor();
  if (document_.saveAndWait()) return true;
  QMessageBox box(QMessageBox::NoIcon, "Gazewright", "The design is not saved.\n\n" + document_.getStorageError(),
                  QMessageBox::Discard | QMessageBox::Cancel, this);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Cancel);
  if (box.exec() != QMessageBox::Discard) return false;
  document_.discardUnsavedEdits();
  return true;
}

void DesignPage::publishChanges() {
  trials_tab_->getGrid().commitOpenEditor();
  if (!document_.saveAndWait()) showStatusMessage(this, "The design is not saved. " + document_.getStorageError());
  if (std::exchange(is_study_outdated_, false)) Q_EMIT studyChanged();
}

}  // namespace gazewright::app
