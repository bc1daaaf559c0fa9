#include <format>

#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"

namespace gazewright::app {
namespace {

class SequencePage final : public ImagePage {
 public:
  SequencePage(Jobs& jobs, SharedViewState& view_state)
      : ImagePage("Sequences", jobs, view_state, &SharedViewState::group_viewers) {
    setCaption(
        "The AOIs that each viewer visited, in order. Point at a bar for its name. A model without durations is given "
        "250 ms a point.");
    QBoxLayout* row = addControlRow();
    axis_group_ = addSegmentedButtons(row, {"Over time", "Visit by visit"}, makeRedrawCallback());
    level_box_ = addComboBox(row, "States", getLevelLabels(), makeRedrawCallback());
    addItems(row, {kStretch, makeExportButton()});
    getContentLayout()->addWidget(view_->wrapInScrollArea(), 1);
  }

 private:
  void redrawView() override {
    const analysis::Level level = analysis::kLevels[level_box_->currentIndex()];
    if (getAnalysis()->getImages()[getImageIndex()].coded.getStates()[level].names.empty()) {
      return cancelComputation(level == analysis::Level::Object
                                   ? "This image has no AOIs. Draw some under AOIs."
                                   : toQString(std::format("No AOI of this image has a {}. Give them one under AOIs.",
                                                           analysis::kLevelNames[level])));
    }
    computeView(
        [level, use_time_axis = axis_group_->checkedId() == 0](const ViewSource& source, const Progress&) {
          return makeScarfPlotFigure(source, level, use_time_axis);
        },
        [this](Figure figure) {
          view_->setFigure(std::move(figure), kNoViewerMessage);
          setExportableView(view_);
        });
  }

  void showMessage(const QString& message) override { view_->showMessage(message); }

  QButtonGroup* axis_group_;
  QComboBox* level_box_;
  FigureView* view_ = new FigureView;
};

}  // namespace

Page* makeSequencePage(Jobs& jobs, SharedViewState& view_state) { return new SequencePage(jobs, view_state); }

}  // namespace gazewright::app
