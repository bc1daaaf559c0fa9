#include <QHeaderView>

#include "app/controller/pair_comparison.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {
namespace {

struct ScanpathViewResult {
  Scene scene;
  std::optional<analysis::PairReport> pair;
  std::string warning;
  bool is_pair_pending = false;
};

class ScanpathPage final : public ImagePage {
 public:
  ScanpathPage(Jobs& jobs, SharedViewState& view_state)
      : ImagePage("Scanpaths", jobs, view_state, &SharedViewState::single_viewers) {
    QBoxLayout* row = addControlRow();
    layout_group_ = addSegmentedButtons(row, {"Overlay", "Side by side"}, makeRedrawCallback());
    row->addSpacing(12);
    show_aois_box_ = addCheckBox(row, "Show AOIs", true, makeRedrawCallback());
    show_discs_box_ = addCheckBox(row, "Sp's discs", false, makeRedrawCallback());
    addItems(row, {kStretch, makeExportButton()});
    view_->setObjectName("overlay");
    addItems(getContentLayout(), {{view_->wrapInScrollArea(), 1}, pair_panel_});
    swap_button_->setCheckable(true);
    swap_button_->setToolTip("Sp is not symmetric: it is the share of the first one's fixations near the second one's");
    pair_table_->setObjectName("pair");
    pair_table_->horizontalHeader()->hide();
    pair_table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    pair_table_->verticalHeader()->setMinimumSectionSize(0);
    pair_table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    pair_panel_->setFixedWidth(224);
  }

 private:
  void redrawView() override { redrawView(!show_discs_box_->isChecked()); }

  // A model's points for Sp may not be cached, so `defer_pair_metrics` shows the scanpaths first and computes the
  // metrics in a second pass.
  void redrawView(bool defer_pair_metrics) {
    const auto compute_result = [defer_pair_metrics, side_by_side = layout_group_->checkedId() == 1,
                                 show_aois = show_aois_box_->isChecked(), show_discs = show_discs_box_->isChecked(),
                                 is_swapped = swap_button_->isChecked()](const ViewSource& source, const Progress&) {
      ScanpathViewResult result;
      const DisplayedViewers& shown_viewers = source.viewers;
      result.is_pair_pending =
          defer_pair_metrics && shown_viewers.size() == 2 && !shown_viewers[0].is_model && shown_viewers[1].is_model;
      if (shown_viewers.size() == 2 && !result.is_pair_pending) {
        result.pair = analysis::comparePair(source.analysis, source.image_index, shown_viewers[is_swapped].name,
                                            shown_viewers[!is_swapped].name);
        if (shown_viewers[1].is_model)
          result.warning = analysis::formatFittedWarning(source.analysis, source.image_index);
      }
      result.scene = makeScanpathScene(source, side_by_side, show_discs && result.pair ? &*result.pair : nullptr);
      if (!show_aois) result.scene.aois.clear();
      if (result.pair)
        result.scene.footnote =
            QStringList{toQString(formatPairSummary(*result.pair)), toQString(result.warning), result.scene.footnote}
                .join(' ')
                .simplified();
      return result;
    };
    computeView(compute_result, [this](ScanpathViewResult result) { showResult(std::move(result)); });
  }

  void showResult(ScanpathViewResult result) {
    const auto& pair = result.pair;
    view_->setScene(std::move(result.scene));
    if (result.is_pair_pending) {
      pair_table_->setTable({});
      pair_warning_->hide();
      pair_panel_->show();
      redrawView(false);
      return;
    }
    show_discs_box_->setEnabled(pair.has_value());
    pair_panel_->setVisible(pair.has_value());
    setExportableView(view_, pair ? std::make_shared<const Table>(pair->toTable()) : nullptr);
    if (!hasSessions()) return setCaption(kNoDataMessage);
    if (!pair)
      return setCaption(
          "A fixation's area follows its duration, and models have square marks. Scroll to zoom and drag to pan. Tick "
          "just two to compare them.");
    setCaption(show_discs_box_->isChecked()
                   ? "Sp is the share of the first one's fixations in a 2° disc; the others are "
                     "hollow. A model has its seven best points here."
                   : "A fixation's area follows its duration. A model is drawn at the subjects' usual "
                     "length, and scored at this subject's.");
    pair_title_->setText(toQString(formatPairTitle(*pair)));
    swap_button_->setVisible(pair->b_for_sp.kind != ViewerKind::Model);
    pair_table_->setTable(makeCompactPairTable(*pair));
    pair_table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    pair_warning_->setText(toQString(result.warning));
    pair_warning_->setVisible(!result.warning.empty());
  }

  void showMessage(const QString& message) override {
    view_->showMessage(message);
    pair_panel_->hide();
  }

  QButtonGroup* layout_group_;
  QCheckBox* show_aois_box_;
  QCheckBox* show_discs_box_;
  QPushButton* swap_button_ = makeButton("Swap", makeRedrawCallback(), "link");
  SceneView* view_ = new SceneView;
  QLabel* pair_title_ = makeLabel("", "heading");
  QLabel* pair_warning_ = makeLabel("", "warning");
  TableView* pair_table_ = new TableView;
  QWidget* pair_panel_ =
      makePanel(makeColumn({makeRow({{pair_title_, 1}, swap_button_}), {pair_table_, 1}, pair_warning_}));
};

}  // namespace

Page* makeScanpathPage(Jobs& jobs, SharedViewState& view_state) { return new ScanpathPage(jobs, view_state); }

}  // namespace gazewright::app
