#include <QDoubleSpinBox>

#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"

namespace gazewright::app {
namespace {

class HeatMapPage final : public ImagePage {
 public:
  HeatMapPage(Jobs& jobs, SharedViewState& view_state)
      : ImagePage("Heat maps", jobs, view_state, &SharedViewState::group_viewers) {
    QBoxLayout* row = addControlRow();
    kind_group_ = addSegmentedButtons(row, {"Heat", "Spotlight", "Difference"}, makeRedrawCallback());
    subtrahend_box_ = addComboBox(row, "What is subtracted", {}, makeRedrawCallback());
    weight_box_ = addComboBox(row, "What a fixation weighs", {"By count", "By duration"}, makeRedrawCallback());
    sigma_box_ = addSpinBox(row, "Blur", "σ ", "°", 0.25, 5);
    scale_max_box_ = addSpinBox(row, "The top of the scale, to keep it the same on every image", "Up to ", "%", 0, 100);
    shared_scale_box_ = addCheckBox(row, "One scale", true, makeRedrawCallback());
    shared_scale_box_->setToolTip("Untick it to scale each panel to its own peak");
    per_subject_box_ = addCheckBox(row, "Each subject", false, makeRedrawCallback());
    addItems(row, {kStretch, makeExportButton()});
    getContentLayout()->addWidget(view_->wrapInScrollArea(), 1);
    const std::array signal_blockers{QSignalBlocker(weight_box_), QSignalBlocker(sigma_box_)};
    weight_box_->setCurrentIndex(static_cast<int>(analysis::HeatMapOptions().weight));
    sigma_box_->setValue(analysis::HeatMapOptions().sigma_deg);
    scale_max_box_->setSpecialValueText("Auto scale");
  }

 private:
  QDoubleSpinBox* addSpinBox(QBoxLayout* row, const QString& label, const QString& prefix, const QString& suffix,
                             double min_value, double max_value) {
    auto* box = new QDoubleSpinBox;
    box->setToolTip(label);
    box->setAccessibleName(label);
    box->setPrefix(prefix);
    box->setSuffix(suffix);
    box->setRange(min_value, max_value);
    box->setSingleStep(0.25);
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this, makeRedrawCallback());
    row->addWidget(box);
    return box;
  }

  void redrawView() override {
    repopulateComboBox(*subtrahend_box_, listViewerEntries(getAnalysis()->isSplit() ? "Minus the first cell"
                                                                                    : "Minus the unticked subjects"));
    const HeatView view_options{
        static_cast<HeatView::Kind>(kind_group_->checkedId()),
        {static_cast<analysis::Density::Weight>(weight_box_->currentIndex()), sigma_box_->value()},
        per_subject_box_->isChecked(),
        getSelectedEntry(*subtrahend_box_),
        !shared_scale_box_->isChecked(),
        scale_max_box_->value() > 0 ? std::optional(scale_max_box_->value()) : std::nullopt};
    scale_max_box_->setEnabled(!view_options.normalise_per_panel);
    subtrahend_box_->setVisible(view_options.kind == HeatView::Kind::Difference);
    setCaption(std::array{
        "Where the ticked subjects looked, pooled over their fixations, and each ticked model's own map.",
        "The image is lit where it was looked at, and the brighter the longer (Faisal et al., Fig. 2).",
        "Red where the ticked viewers looked more, and blue where they looked less."}[kind_group_->checkedId()]);
    if (!hasSessions() && getAnalysis()->getModels().empty()) return cancelComputation(kNoDataMessage);
    computeView(
        [view_options](const ViewSource& source, const Progress&) { return makeHeatScene(source, view_options); },
        [this](Scene scene) {
          view_->setScene(std::move(scene));
          setExportableView(view_);
        });
  }

  void showMessage(const QString& message) override { view_->showMessage(message); }

  QButtonGroup* kind_group_;
  QComboBox* subtrahend_box_;
  QComboBox* weight_box_;
  QDoubleSpinBox* sigma_box_;
  QDoubleSpinBox* scale_max_box_;
  QCheckBox* shared_scale_box_;
  QCheckBox* per_subject_box_;
  SceneView* view_ = new SceneView;
};

}  // namespace

Page* makeHeatMapPage(Jobs& jobs, SharedViewState& view_state) { return new HeatMapPage(jobs, view_state); }

}  // namespace gazewright::app
