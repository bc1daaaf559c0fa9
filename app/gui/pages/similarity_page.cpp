#include <format>

#include "analysis/tables/split_tables.h"
#include "app/charts/matrix_views.h"
#include "app/controller/pair_comparison.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"

namespace gazewright::app {
namespace {

struct SimilarityResult {
  std::vector<analysis::LabelledMatrix> matrices;  // One per cell.
  std::shared_ptr<const Table> table;
  Figure figure;
  std::string warning;
};

class SimilarityPage final : public ImagePage {
 public:
  SimilarityPage(Jobs& jobs, SharedViewState& view_state, std::function<void()> open_pair)
      : ImagePage("Similarity", jobs, view_state) {
    QBoxLayout* row = addControlRow();
    metric_box_ = addComboBox(row, "Metric", toQStringList(analysis::getAllMetricParts(), &analysis::MetricPart::name),
                              makeRedrawCallback());
    pooled_box_ = addCheckBox(row, "All images", true, makeRedrawCallback());
    addItems(row, {kStretch, makeExportButton()});
    view_->setObjectName("matrix");
    getContentLayout()->addWidget(view_->wrapInScrollArea(), 1);
    view_->on_target_clicked = [this, open_pair = std::move(open_pair)](const Figure::HitTarget& target) {
      const analysis::LabelledMatrix& matrix = matrices_[target.panel_index];
      const std::vector names{matrix.row_names[target.row_index], matrix.column_names[target.column_index]};
      getViewState().single_viewers = {names, names};
      if (const Stimulus* image = findCommonImage(*getAnalysis(), names[0], names[1], getImageIndex()))
        getViewState().image_name = image->getName();
      open_pair();
    };
  }

 private:
  void redrawView() override {
    const bool is_pooled = pooled_box_->isChecked();
    setImageListEnabled(!is_pooled);
    const analysis::MetricPart& metric_part = analysis::getAllMetricParts()[metric_box_->currentIndex()];
    const QString direction_hint =
        metric_part.metric->kind == analysis::Metric::Kind::Distance ? "lower is more alike" : "higher is more alike";
    const auto compute_matrix = [&metric_part, is_pooled, direction_hint](const ViewSource& source,
                                                                          const Progress& progress) {
      const auto image_index = is_pooled ? std::nullopt : std::optional(source.image_index);
      const auto compute_cell_matrix = [&](const analysis::Analysis& cell, const Progress& step) {
        const auto cell_image_index = is_pooled ? std::nullopt : cell.findImage(source.getImage().stimulus->getName());
        return is_pooled || cell_image_index
                   ? analysis::computeSimilarityMatrix(cell, metric_part, cell_image_index, step)
                   : analysis::LabelledMatrix{"a"};
      };
      SimilarityResult result{.matrices = analysis::computeForEachCell(source.analysis, progress, compute_cell_matrix),
                              .warning = analysis::formatMatrixWarning(source.analysis, metric_part, image_index)};
      const QString value_title =
          toQString(metric_part.name) + (is_pooled ? ", mean over images; " : "; ") + direction_hint;
      Chart chart = makeMatrixChart(source.analysis, result.matrices, {"a", "b", value_title, false});
      result.table = std::make_shared<const Table>(std::move(chart.table));
      result.figure = std::move(chart.figure);
      result.figure.footnote = (formatFootnote(source.analysis) + ' ' + toQString(result.warning)).trimmed();
      return result;
    };
    computeView(compute_matrix, [this, is_pooled, &metric_part](SimilarityResult result) {
      setCaption(toQString(std::format(
          "Each subject against each other and each model, {}. Click a cell to open the pair. {}{}",
          is_pooled ? "as the mean over the images" : "on this image",
          analysis::getMpdLevel(metric_part.metric->id) ? "Chance levels are under MPD. " : "", result.warning)));
      matrices_ = std::move(result.matrices);
      view_->setFigure(
          std::move(result.figure),
          !hasSessions() ? kNoDataMessage : "No pair has a value here. It takes two viewers, and MPD needs AOIs.");
      setExportableView(view_, result.table, true);
    });
  }

  void showMessage(const QString& message) override { view_->showMessage(message); }

  QComboBox* metric_box_;
  QCheckBox* pooled_box_;
  FigureView* view_ = new FigureView;
  std::vector<analysis::LabelledMatrix> matrices_;
};

}  // namespace

Page* makeSimilarityPage(Jobs& jobs, SharedViewState& view_state, std::function<void()> open_pair) {
  return new SimilarityPage(jobs, view_state, std::move(open_pair));
}

}  // namespace gazewright::app
