#include "app/gui/workspace.h"

#include <QAction>
#include <QShortcut>

#include "app/controller/status_messages.h"
#include "app/gui/design/design_page.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/filter_bar.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "experiment/display/screen_label.h"

namespace gazewright::app {
namespace {

constexpr int kPageShortcutCount = 9;

}  // namespace

Workspace::Workspace(StudyController& controller, const QList<QAction*>& study_actions, QAction* export_action)
    : controller_(&controller),
      view_state_(std::make_unique<SharedViewState>()),
      title_label_(makeLabel("", "title")),
      summary_label_(makeLabel("", "caption")),
      notice_label_(makeLabel("", "warning")) {
  report_action_->setStatusTip("All figures and tables, with a methods paragraph, as a web page in one folder.");
  connect(report_action_, &QAction::triggered, this,
          [this] { showReportDialog(this, controller_->getJobs(), controller_->getAnalysis()); });
  addPages(export_action);
  QBoxLayout* main_column = makeColumn({makeHeader(study_actions), {page_stack_, 1}}, 8);
  analysis_panels_ << makePanel(makeColumn({new FilterBar(controller), notice_label_}, 8));
  main_column->insertWidget(main_column->count() - 1, analysis_panels_.back());
  main_column->setContentsMargins(16, 10, 16, 10);
  setLayout(makeRow({makeSidebar(), {main_column, 1}}, 0));
  layout()->setContentsMargins(0, 0, 0, 0);
  notice_label_->setObjectName("notice");
  addShortcuts();
  openPage(0);

  connect(controller_, &StudyController::studyReplaced, this, &Workspace::showStudy);
  connect(controller_, &StudyController::analysisChanged, this, &Workspace::showAnalysis);
  connect(controller_, &StudyController::analysisInvalidated, this, [this] { report_action_->setEnabled(false); });
  connect(controller_, &StudyController::analysisFailed, this, [this](const QString& error) {
    showNotice(error.isEmpty() ? "Cancelled. Press F5 to analyse the study after all." : error);
  });
  connect(controller_, &StudyController::optionsNotSaved, this,
          [this](const QString& message) { showStatusMessage(this, message); });
  // All pages but the Design page share one undo stack, so the undone edit may be on a hidden page.
  connect(&controller.getEditor(), &StudyEditor::editUndone, this,
          [this](const QString& text) { showStatusMessage(this, QString("Undid %1.").arg(text)); });
}

// The pages reference `view_state_`, so they must be destroyed first.
Workspace::~Workspace() { delete page_stack_; }

void Workspace::addPages(QAction* export_action) {
  Jobs& jobs = controller_->getJobs();
  StudyEditor& editor = controller_->getEditor();
  SharedViewState& view_state = *view_state_;
  design_page_ = new DesignPage(*controller_);
  scanpath_page_ = makeScanpathPage(jobs, view_state);
  const auto open_scanpath_page = [this] { openPage(pages_.indexOf(scanpath_page_)); };
  const auto set_model_enabled = [this](const analysis::ModelId& model, bool is_enabled) {
    controller_->setModelEnabled(model, is_enabled);
    view_state_->single_viewers.models.reset();
  };
  addSection("Design", {design_page_, makeAoiPage(jobs, view_state, editor)});
  addSection("Record", {makeSubjectsPage(jobs, editor), makeRecordingsPage(jobs)});
  addSection("Check", {makeQualityPage(jobs, view_state, editor), makeReplayPage(jobs, view_state)});
  addSection("Explore", {scanpath_page_, makeHeatMapPage(jobs, view_state), makeSequencePage(jobs, view_state),
                         makeTransitionPage(jobs, view_state),
                         makeTimeCoursePage(jobs, std::bind_front(&StudyController::setTimeCourseOptions, controller_)),
                         makeChartPage(jobs)});
  addSection("Test", {makeStatisticsPage(jobs), makeSimilarityPage(jobs, view_state, open_scanpath_page),
                      makeMpdPage(jobs), makeSpPage(jobs)});
  addSection("Models", {makeLeaderboardPage(jobs), makeComPage(jobs), makeConspicuityPage(jobs),
                        makeCombinationPage(jobs), makeLearnedPage(jobs, set_model_enabled)});
  QList<QAction*> share_actions{report_action_};
  if (export_action) share_actions << export_action;
  addSection("Publish", {makeTablesPage(jobs), makeSharePage(jobs, share_actions)});
}

void Workspace::addSection(const QString& heading, std::initializer_list<Page*> pages) {
  auto* item = new QListWidgetItem(heading.toUpper(), navigation_list_);
  item->setFlags(Qt::NoItemFlags);
  item->setSizeHint({0, fontMetrics().height() + 6});
  item->setFont(makeFigureFont(10, QFont::DemiBold));
  for (Page* page : pages) {
    item = new QListWidgetItem(page->objectName(), navigation_list_);
    item->setSizeHint({0, fontMetrics().height() + 5});
    page_stack_->addWidget(page);
    pages_ << page;
    page_items_ << item;
    if (pages_.size() <= kPageShortcutCount) item->setToolTip(QString("Ctrl+%1").arg(pages_.size()));
    connect(page, &Page::studyChanged, controller_, &StudyController::reloadStudy);
    connect(controller_, &StudyController::analysisInvalidated, page, &Page::invalidateResults);
  }
}

QWidget* Workspace::makeSidebar() {
  QWidget* sidebar = makePanel(
      makeColumn({{navigation_list_, 1}, makeButton("Light or dark", [] { setDarkTheme(!isDarkTheme()); })}, 0));
  sidebar->setObjectName("sidebar");
  sidebar->setFixedWidth(136);
  navigation_list_->setObjectName("navigation");
  navigation_list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(navigation_list_, &QListWidget::currentItemChanged, this, [this](QListWidgetItem* item) {
    if (Page* page = pages_.value(page_items_.indexOf(item))) showPage(*page);
  });
  return sidebar;
}

QLayout* Workspace::makeHeader(const QList<QAction*>& study_actions) {
  QBoxLayout* header = makeRow({{makeColumn({title_label_, summary_label_}, 0), 1}}, 6);
  for (QLabel* label : {title_label_, summary_label_}) {
    label->setWordWrap(false);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }
  QSizePolicy summary_policy = summary_label_->sizePolicy();
  summary_policy.setRetainSizeWhenHidden(true);
  summary_label_->setSizePolicy(summary_policy);
  analysis_panels_ << summary_label_;
  const auto apply_header_options = [this] {
    analysis::AnalysisOptions options = controller_->getOptions();
    options.selection.include_simulated = include_simulated_box_->isChecked();
    if (screen_box_->count() > 1)
      options.selection.screen = ScreenName(screen_box_->currentData().toString().toStdString());
    controller_->setOptions(std::move(options));
  };
  QBoxLayout* analysis_row = makeRow({}, 6);
  analysis_panels_ << makePanel(analysis_row);
  header->addWidget(analysis_panels_.back());
  include_simulated_box_ = addCheckBox(analysis_row, "Pool simulated subjects", false, apply_header_options);
  screen_box_ = addComboBox(analysis_row, "Screen", {}, apply_header_options);
  const auto add_button = [&](const QString& text, const QString& shortcut, const QString& tool_tip,
                              const std::function<void()>& on_clicked) {
    QPushButton* button = makeButton(text, on_clicked);
    button->setShortcut(shortcut);
    button->setToolTip(QString("%1 (%2)").arg(tool_tip, shortcut));
    analysis_row->addWidget(button);
    return button;
  };
  add_button("Selection…", "Ctrl+L", "The time window and the subjects", [this] {
    if (const auto options = promptForSelection(this, *controller_->getStudy(), controller_->getOptions()))
      controller_->setOptions(*options);
  });
  add_button("Models…", "Ctrl+M", "The models that are set against the subjects", [this] {
    const auto options = promptForModels(this, *controller_->getStudy(), controller_->getOptions());
    if (!options) return;
    view_state_->single_viewers.models.reset();
    controller_->setOptions(*options);
  });
  const QPushButton* report_button =
      add_button("Report…", "Ctrl+Shift+R", "All figures and tables, with a methods paragraph",
                 [this] { report_action_->trigger(); });
  connect(report_action_, &QAction::enabledChanged, report_button, &QWidget::setEnabled);
  header->addSpacing(12);
  for (QAction* action : study_actions) {
    header->addWidget(makeButton(
        action->text().remove('&'), [action] { action->trigger(); }, action == study_actions.back() ? "primary" : ""));
  }
  return header;
}

void Workspace::addShortcuts() {
  const auto add_shortcut = [this](const QString& keys, auto on_pressed) { new QShortcut(keys, this, on_pressed); };
  for (int index = 0; index < kPageShortcutCount; ++index)
    add_shortcut(QString("Ctrl+%1").arg(index + 1), [this, index] { openPage(index); });
  add_shortcut("Ctrl+PgDown", [this] { openPage(page_stack_->currentIndex() + 1); });
  add_shortcut("Ctrl+PgUp", [this] { openPage(page_stack_->currentIndex() + pages_.size() - 1); });
  add_shortcut("Ctrl+Z", [this] { getCurrentUndoStack().undo(); });
  add_shortcut("Ctrl+Shift+Z", [this] { getCurrentUndoStack().redo(); });
}

void Workspace::openPage(qsizetype page_index) {
  navigation_list_->setCurrentItem(page_items_[page_index % pages_.size()]);
}

void Workspace::showPage(Page& page) {
  if (page_stack_->currentWidget() == design_page_ && &page != design_page_) design_page_->publishChanges();
  for (QWidget* panel : analysis_panels_) panel->setVisible(&page != design_page_);
  controller_->setModelsDeferred(&page == design_page_);
  page_stack_->setCurrentWidget(&page);
}

QUndoStack& Workspace::getCurrentUndoStack() const {
  return design_page_->isVisible() ? design_page_->getUndoStack() : controller_->getEditor().getUndoStack();
}

void Workspace::showStudy(bool is_reload) {
  const Study& study = *controller_->getStudy();
  if (!is_reload) {
    *view_state_ = {};
    openPage(pages_.indexOf(study.sessions.empty() ? design_page_ : scanpath_page_));
  }
  const analysis::SelectionOptions& selection = controller_->getOptions().selection;
  const std::array signal_blockers{QSignalBlocker(screen_box_), QSignalBlocker(include_simulated_box_)};
  screen_box_->clear();
  for (const ScreenName& screen_name : collectScreenNames(study)) {
    screen_box_->addItem(toQString(experiment::getScreenLabel(screen_name)), toQString(screen_name.getText()));
    if (screen_name == selection.screen) screen_box_->setCurrentIndex(screen_box_->count() - 1);
  }
  screen_box_->setVisible(screen_box_->count() > 1);
  include_simulated_box_->setChecked(selection.include_simulated);
  title_label_->setText(pathToQString(study.layout.root.filename()));
  const bool has_simulated =
      std::ranges::any_of(study.sessions, [](const Session& session) { return session.record.header.simulated; });
  include_simulated_box_->setVisible(has_simulated && study.hasHumanSessions());
}

void Workspace::showAnalysis(bool is_complete, const QString& model_error) {
  const auto& analysis = controller_->getAnalysis();
  summary_label_->setText(toQString(formatAnalysisSummary(*analysis)));
  showNotice(toQString(formatAnalysisWarnings(*analysis, model_error.toStdString())));
  report_action_->setEnabled(is_complete && !analysis->getSelection().sessions.empty());
  for (Page* page : pages_) page->setAnalysis(analysis, is_complete);
}

void Workspace::showNotice(const QString& text) {
  notice_label_->setText(text);
  notice_label_->setVisible(!text.isEmpty());
}

}  // namespace gazewright::app
