#pragma once

#include <QMenu>
#include <QPushButton>
#include <QWidget>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/design/design_checker.h"
#include "app/gui/design/trial_grid.h"
#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {

// The table of trials with its tools, and the number of trials in each cell of the design.
class TrialsTab final : public QWidget {
 public:
  // `preview_trial` receives a row index.
  TrialsTab(DesignDocument& document, DesignChecker& checker, Jobs& jobs, std::function<void(int)> preview_trial);

  // Shows the document's current trials, if the tab is visible.
  void refreshContent();
  // Returns to the suggested factors, and cancels the copying of images.
  void resetState();
  // Prompts for the columns that `images` fill, copies them into the study, and appends their trials.
  void addImages(std::vector<Path> images);

  [[nodiscard]] TrialGrid& getGrid() const { return *grid_; }
  [[nodiscard]] bool isCopyingImages() const { return copy_job_ != nullptr; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  [[nodiscard]] QLayout* makeToolRow();
  void addTrialActions(QMenu& menu);
  void addColumnActions(QMenu& menu);
  // Shows the error if `edit` throws. It receives the number for the first new trial.
  void editTrials(const QString& undo_text, const std::function<void(std::vector<Trial>&, int)>& edit);
  void browseForImages();
  void showCellCounts();

  DesignDocument* document_;
  DesignChecker* checker_;
  Jobs* jobs_;
  std::function<void(int)> preview_trial_;
  TrialGrid* grid_;
  CheckList* factor_list_;
  TableView* count_view_ = new TableView;
  std::optional<std::vector<std::string>> selected_factors_;  // nullopt for the suggested ones.
  Jobs::Handle copy_job_;
};

}  // namespace gazewright::app
