#pragma once

#include <QComboBox>
#include <QLabel>
#include <QList>
#include <QPushButton>
#include <QSpinBox>
#include <QWidget>
#include <memory>

#include "app/controller/design/design_checker.h"
#include "app/controller/design/screen_edits.h"
#include "app/gui/design/preview_player.h"
#include "app/gui/design/screen_inspector.h"
#include "app/gui/design/screen_timeline.h"

namespace gazewright::app {

// The timeline of a trial's screens, with the preview and the properties of the selected one.
class ScreensTab final : public QWidget {
 public:
  ScreensTab(DesignDocument& document, const DesignChecker& checker, Jobs& jobs);

  // Shows the document's current screens, if the tab is visible.
  void refreshContent();
  void selectScreen(const ScreenName& name);
  // `row_index` is in the table of trials.
  void selectTrial(int row_index);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  [[nodiscard]] QLayout* makeToolRow();
  [[nodiscard]] QLayout* makePreviewRow();
  // Selects the screen at `selected_index` after the edit.
  void editScreens(const QString& undo_text, int selected_index, const std::function<void(ProtocolSettings&)>& edit);
  void addScreen(ScreenKind kind);
  void moveSelectedScreen(int from_index, int to_index);
  void showSelectedScreen();
  void startPreview();
  [[nodiscard]] QStringList listAoiNames() const;

  DesignDocument* document_;
  const DesignChecker* checker_;
  Jobs* jobs_;
  ScreenTimeline* timeline_;
  ScreenInspector* inspector_;
  PreviewPlayer* player_ = new PreviewPlayer;
  QComboBox* task_box_ = nullptr;
  QList<QPushButton*> screen_buttons_;  // Require a selected screen.
  QSpinBox* row_box_ = new QSpinBox;
  QLabel* trial_label_ = makeLabel("", "caption");
  std::shared_ptr<const DesignPreview> preview_;
  Jobs::Handle preview_job_;
};

}  // namespace gazewright::app
