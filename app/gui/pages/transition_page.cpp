#include <format>

#include "analysis/evaluation/transitions.h"
#include "app/charts/matrix_views.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"

namespace gazewright::app {
namespace {

constexpr std::array kScaleLabels{"Counts", "Row probabilities", "Largest is 1000"};

struct TransitionResult {
  std::shared_ptr<const Table> table;
  Figure figure;
  std::optional<Scene> scene;
  std::optional<analysis::ChainStatistics> chain_statistics;
};

class TransitionPage final : public ImagePage {
 public:
  TransitionPage(Jobs& jobs, SharedViewState& view_state) : ImagePage("Transitions", jobs, view_state) {
    QBoxLayout* row = addControlRow();
    kind_group_ = addSegmentedButtons(row, {"Heat table", "Arrows"}, makeRedrawCallback());
    viewer_box_ = addComboBox(row, "Viewer", {}, makeRedrawCallback());
    level_box_ = addComboBox(row, "States", getLevelLabels(), makeRedrawCallback());
    scale_box_ = addComboBox(row, "Scale", {kScaleLabels.begin(), kScaleLabels.end()}, makeRedrawCallback());
    pooled_box_ = addCheckBox(row, "All images", true, makeRedrawCallback());
    addItems(row, {kStretch, makeExportButton()});
    addItems(getContentLayout(), {{matrix_frame_, 1}, {arrow_frame_, 1}});
    arrow_frame_->hide();
  }

 private:
  void redrawView() override {
    repopulateComboBox(*viewer_box_, listViewerEntries("All subjects"));
    const bool show_arrows = kind_group_->checkedId() == 1;
    const bool is_pooled = !show_arrows && pooled_box_->isChecked();
    for (QWidget* widget : std::initializer_list<QWidget*>{level_box_, scale_box_, pooled_box_, matrix_frame_})
      widget->setVisible(!show_arrows);
    arrow_frame_->setVisible(show_arrows);
    setImageListEnabled(!is_pooled);
    const auto compute_transitions = [show_arrows, is_pooled, viewer = getSelectedEntry(*viewer_box_),
                                      level = analysis::kLevels[show_arrows ? 0 : level_box_->currentIndex()],
                                      scale_index = show_arrows ? 0 : scale_box_->currentIndex()](
                                         const ViewSource& source, const Progress& progress) {
      const std::vector<analysis::TransitionMatrix> matrices = poolCellTransitions(
          source.analysis, level, viewer,
          is_pooled ? std::nullopt : std::optional(source.getImage().stimulus->getName()), progress);
      Chart chart = makeTransitionChart(source.analysis, matrices, static_cast<analysis::TransitionScale>(scale_index));
      TransitionResult result{std::make_shared<const Table>(std::move(chart.table)), std::move(chart.figure)};
      if (!source.analysis.isSplit()) result.chain_statistics = matrices.front().computeStatistics();
      if (show_arrows) result.scene = makeTransitionScene(source, viewer);
      return result;
    };
    computeView(compute_transitions, [this](TransitionResult result) { showResult(std::move(result)); });
  }

  void showResult(TransitionResult result) {
    QString caption =
        result.scene
            ? "The wider an arrow, the more often the step was made. Steps to and from the background are not drawn."
            : "Steps from one visit to the next. Which of them exceed chance is under Tables.";
    if (result.chain_statistics) {
      caption += toQString(std::format(" Transition entropy is {:.2f} bits, and stationary entropy {:.2f} bits.",
                                       result.chain_statistics->transition_entropy_bits,
                                       result.chain_statistics->stationary_entropy_bits));
    }
    setCaption(caption);
    if (result.scene) arrow_view_->setScene(std::move(*result.scene));
    matrix_view_->setFigure(std::move(result.figure), !hasSessions()
                                                          ? kNoDataMessage
                                                          : "There is no scanpath for this choice, or no AOI with this "
                                                            "attribute. Draw and describe them under AOIs.");
    setExportableView(result.scene ? arrow_view_ : matrix_view_, result.table, true);
  }

  void showMessage(const QString& message) override {
    setCaption("");
    matrix_view_->showMessage(message);
    arrow_view_->showMessage(message);
  }

  QButtonGroup* kind_group_;
  QComboBox* viewer_box_;
  QComboBox* level_box_;
  QComboBox* scale_box_;
  QCheckBox* pooled_box_;
  FigureView* matrix_view_ = new FigureView;
  SceneView* arrow_view_ = new SceneView;
  QWidget* matrix_frame_ = matrix_view_->wrapInScrollArea();
  QWidget* arrow_frame_ = arrow_view_->wrapInScrollArea();
};

}  // namespace

Page* makeTransitionPage(Jobs& jobs, SharedViewState& view_state) { return new TransitionPage(jobs, view_state); }

}  // namespace gazewright::app
