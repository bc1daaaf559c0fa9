#pragma once

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QPushButton>
#include <QStackedWidget>

#include "app/controller/study_controller.h"
#include "app/gui/pages/page.h"

namespace gazewright::app {

class DesignPage;
struct SharedViewState;

// The view of the controller's study: the navigation list, the controls for the analysis options, and the pages.
class Workspace final : public QWidget {
 public:
  // `study_actions` become the buttons at the top right; the last is the primary button. `export_action`
  // is offered beside the report.
  Workspace(StudyController& controller, const QList<QAction*>& study_actions, QAction* export_action = nullptr);
  ~Workspace() override;

  [[nodiscard]] DesignPage& getDesignPage() const { return *design_page_; }
  void openDesignPage() { openPage(0); }

 private:
  void addPages(QAction* export_action);
  void addSection(const QString& heading, std::initializer_list<Page*> pages);
  [[nodiscard]] QWidget* makeSidebar();
  [[nodiscard]] QLayout* makeHeader(const QList<QAction*>& study_actions);
  void addShortcuts();
  void openPage(qsizetype page_index);
  void showPage(Page& page);
  [[nodiscard]] QUndoStack& getCurrentUndoStack() const;

  void showStudy(bool is_reload);
  void showAnalysis(bool is_complete, const QString& model_error);
  void showNotice(const QString& text);

  StudyController* controller_;
  std::unique_ptr<SharedViewState> view_state_;
  QList<Page*> pages_;
  DesignPage* design_page_ = nullptr;
  Page* scanpath_page_ = nullptr;
  QList<QWidget*> analysis_panels_;     // Hidden on the Design page.
  QList<QListWidgetItem*> page_items_;  // Parallel to `pages_`.
  QListWidget* navigation_list_ = new QListWidget;
  QStackedWidget* page_stack_ = new QStackedWidget;
  QLabel* title_label_;
  QLabel* summary_label_;
  QLabel* notice_label_;
  QComboBox* screen_box_ = nullptr;
  QCheckBox* include_simulated_box_ = nullptr;
  QAction* report_action_ = new QAction("Write the report…", this);
};

}  // namespace gazewright::app
