#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTableView>

#include "analysis/evaluation/quality_grid.h"
#include "analysis/tables/table_format.h"
#include "app/charts/matrix.h"
#include "app/controller/study_editor.h"
#include "app/controller/trial_review.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "core/storage/correction_files.h"

namespace gazewright::app {
namespace {

constexpr std::array kMeasureLabels{"Accuracy (°)", "Precision (°)", "Data loss", "Drift (°)", "Fixations"};

class QualityGridModel final : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  // Preserves the selection if the dimensions are unchanged. Retains `analysis`, into which `grid` points.
  void setGrid(std::shared_ptr<const analysis::Analysis> analysis, analysis::QualityGrid grid) {
    const bool is_resized =
        grid.matrix.column_names != grid_.matrix.column_names || grid.viewings.size() != grid_.viewings.size();
    if (is_resized) beginResetModel();
    analysis_ = std::move(analysis);
    grid_ = std::move(grid);
    if (is_resized) return endResetModel();
    Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    if (rowCount({}) > 0) Q_EMIT headerDataChanged(Qt::Vertical, 0, rowCount({}) - 1);
  }

  [[nodiscard]] const std::shared_ptr<const analysis::Analysis>& getAnalysis() const { return analysis_; }
  [[nodiscard]] analysis::ScanpathSource getSource(const QModelIndex& index) const {
    return index.isValid() ? grid_.viewings[index.row()][index.column()] : analysis::ScanpathSource();
  }
  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(grid_.viewings.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return grid_.viewings.empty() ? 0 : static_cast<int>(grid_.viewings[0].size());
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role != Qt::DisplayRole) return {};
    return toQString((orientation == Qt::Horizontal ? grid_.matrix.column_names : grid_.matrix.row_names)[section]);
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const analysis::ScanpathSource source = getSource(index);
    if (!source.viewing) return {};
    const Cell cell = grid_.matrix.getCell(index.row(), index.column());
    const bool is_excluded = source.viewing->exclusion.has_value();
    const double severity = grid_.worst_value == grid_.best_value
                                ? 0
                                : (analysis::getCellNumber(cell).value_or(grid_.best_value) - grid_.best_value) /
                                      (grid_.worst_value - grid_.best_value);
    const QColor fill_colour = is_excluded ? getSeriesColour(1) : ColourScale{.high = 1.6}.getColour(severity);
    QFont font;
    font.setStrikeOut(is_excluded);
    switch (role) {
      case Qt::DisplayRole:
        return toQString(analysis::formatCell(cell)) + (source.viewing->correction && !is_excluded ? "*" : "");
      case Qt::ToolTipRole:
        return escapeToolTip(describeViewing(source));
      case Qt::TextAlignmentRole:
        return Qt::AlignCenter;
      case Qt::BackgroundRole:
        return fill_colour;
      case Qt::ForegroundRole:
        return getContrastingColour(fill_colour);
      case Qt::FontRole:
        return font;
      default:
        return {};
    }
  }

 private:
  std::shared_ptr<const analysis::Analysis> analysis_;
  analysis::QualityGrid grid_;
};

// Outlines a selected cell instead of filling it, so that its colour stays visible.
class SelectionOutlineDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyleOptionViewItem unselected_option = option;
    unselected_option.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus);
    QStyledItemDelegate::paint(painter, unselected_option, index);
    if (!option.state.testFlag(QStyle::State_Selected)) return;
    painter->setPen(QPen(Palette().foreground, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter->drawRect(option.rect.adjusted(1, 1, -1, -1));
  }
};

Figure makeGridFigure(const analysis::QualityGrid& grid, const QString& label) {
  MatrixStyle style{"subject", "trial", label + "; excluded trials are marked"};
  for (std::size_t row = 0; row < grid.viewings.size(); ++row) {
    for (std::size_t column = 0; column < grid.viewings[row].size(); ++column) {
      const Viewing* viewing = grid.viewings[row][column].viewing;
      if (viewing && viewing->exclusion) style.crossed_out_cells.emplace(row, column);
    }
  }
  return makeMatrixFigure(grid.matrix, std::move(style));
}

class QualityPage final : public Page {
 public:
  QualityPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor)
      : Page("Quality", jobs), view_state_(&view_state), editor_(&editor) {
    QBoxLayout* row = addControlRow();
    measure_box_ =
        addComboBox(row, "Measure", {kMeasureLabels.begin(), kMeasureLabels.end()}, [this] { refreshContent(); });
    connect(measure_box_, &QComboBox::activated, this, [this] { user_selected_measure_ = true; });
    row->addWidget(makeButton("Rules…", [this] { editExclusionRules(); }));
    row->addSpacing(12);
    keep_button_->setToolTip("Count the selected trials though they break a rule");
    revert_button_->setToolTip("Remove what was decided by hand about the selected trials, and their shifts");
    addItems(row, {exclude_button_, keep_button_, drift_button_, revert_button_, kStretch});
    addUndoButtons(row, editor.getUndoStack());
    row->addWidget(makeExportButton());

    grid_view_->setObjectName("grid");
    grid_view_->setModel(model_);
    grid_view_->setItemDelegate(new SelectionOutlineDelegate(grid_view_));
    grid_view_->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("0.000*") + 12);
    grid_view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 13);
    details_label_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    details_label_->setAlignment(Qt::AlignTop);
    details_label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* side_column = makeColumn({{preview_->wrapInScrollArea(), 1}, details_label_});
    getBodyLayout()->addLayout(makeRow({{grid_view_, 2}, {side_column, 1}}), 1);
    connect(grid_view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showTrialPreview(); });
  }

 private:
  void refreshContent() override {
    if (!user_selected_measure_) {
      const QSignalBlocker signal_blocker(measure_box_);
      measure_box_->setCurrentIndex(static_cast<int>(getDefaultQualityMeasure(getAnalysis()->getSelection())));
    }
    if (!hasSessions()) model_->setGrid({}, {});
    if (!hasSessions()) return cancelComputation(isAnalysisComplete() ? kNoDataMessage : "");
    const auto compute_grid = [source_analysis = getAnalysis(),
                               measure_index = measure_box_->currentIndex()](const Progress&) {
      const analysis::QualityGrid grid(*source_analysis, static_cast<QualityMeasure>(measure_index));
      Figure figure = makeGridFigure(grid, kMeasureLabels[measure_index]);
      figure.footnote = formatFootnote(*source_analysis);
      return std::pair(grid, Exportable{"quality", figure, std::make_shared<const Table>(grid.matrix.toTable()), true});
    };
    startComputation("Measuring quality", compute_grid, [this](std::pair<analysis::QualityGrid, Exportable> result) {
      setCaption(
          "A row for each subject and a column for each trial (3.2 is the second display of trial 3); darker is worse. "
          "Excluded trials are struck out, and * "
          "marks one that is kept or shifted by hand.");
      model_->setGrid(getAnalysis(), std::move(result.first));
      grid_view_->setEnabled(true);
      setExportable(std::move(result.second));
      showTrialPreview();
    });
  }

  void showMessage(const QString& message) override {
    preview_job_.reset();
    grid_view_->setEnabled(false);
    setActionsEnabled(false);
    preview_->showMessage(message);
    details_label_->clear();
  }

  // Drift correction stays disabled until the preview is drawn.
  void setActionsEnabled(bool is_enabled) {
    for (QPushButton* button : {exclude_button_, keep_button_, revert_button_}) button->setEnabled(is_enabled);
    drift_button_->setEnabled(false);
  }

  // Returns the selected viewings, with that of the current cell first.
  [[nodiscard]] std::vector<analysis::ScanpathSource> getSelectedSources() const {
    QModelIndexList indices = grid_view_->selectionModel()->selectedIndexes();
    if (const qsizetype position = indices.indexOf(grid_view_->currentIndex()); position > 0) indices.move(position, 0);
    std::vector<analysis::ScanpathSource> sources;
    for (const QModelIndex& index : indices) {
      if (model_->getSource(index).viewing) sources.push_back(model_->getSource(index));
    }
    return sources;
  }

  void showTrialPreview() {
    const auto sources = getSelectedSources();
    const analysis::ScanpathSource source = sources.empty() ? analysis::ScanpathSource() : sources.front();
    setActionsEnabled(source.viewing != nullptr);
    details_label_->setText(source.viewing ? describeViewing(source) : "");
    preview_job_.reset();
    if (!source.viewing)
      return preview_->showMessage(
          "Select trials to see, exclude or correct them. A click on a subject selects the whole row.");
    const auto compute_scene = [source_analysis = model_->getAnalysis(), source,
                                image_cache = view_state_->image_cache](const Progress&) {
      Scene scene = loadScene(
          source_analysis->getStudy().stimuli.at(source.session->getPresentation(*source.viewing).image), *image_cache);
      scene.panels[0].paths.push_back({{.fixations = source.viewing->fixations}, getSeriesColour(0)});
      return scene;
    };
    const auto on_scene_computed = [this](Scene scene) {
      preview_->setScene(std::move(scene));
      drift_button_->setEnabled(true);
    };
    preview_job_ = getJobs().startJob("Drawing", compute_scene, on_scene_computed,
                                      [this](const QString& error) { preview_->showMessage(error); });
  }

  void setTrialInclusion(TrialCorrection::Action action) {
    const auto [trials, count_text] = collectTrials(getSelectedSources());
    const bool is_keep = action == TrialCorrection::Action::Keep;
    const QString verb = is_keep ? "Keep" : "Exclude";
    const auto reason = promptForReason(
        this, verb + ' ' + count_text,
        is_keep
            ? "A kept trial counts though it breaks a rule or the limit on data loss. Practice and unfinished trials "
              "never count."
            : "An excluded trial is left out of all results. Its recording stays, and the reason stands in the report.",
        verb);
    if (reason)
      editor_->applyEdit((is_keep ? "keeping " : "excluding ") + count_text,
                         correctTrials(trials, {.action = action, .reason = *reason}));
  }

  void correctDrift() {
    const auto [trials, count_text] = collectTrials(getSelectedSources());
    const ViewingCorrection current_corrections =
        getSelectedSources().front().viewing->correction.value_or(ViewingCorrection());
    const auto correction = promptForDriftCorrection(
        this, "Correct the drift of " + count_text, Scene(*preview_->getScene()),
        {0, TrialCorrection::Action::Shift, current_corrections.shift_reason, current_corrections.shift_px});
    if (correction) editor_->applyEdit("shifting " + count_text, correctTrials(trials, *correction));
  }

  void revertCorrections() {
    const auto [trials, count_text] = collectTrials(getSelectedSources());
    editor_->applyEdit("taking back the edits of " + count_text, revertTrials(trials));
  }

  void editExclusionRules() {
    runOrShowError(this, [this] {
      const auto study = editor_->getStudy();
      const std::vector<ExclusionRule> original_rules = readExclusionRules(study->layout);
      if (auto rules = promptForExclusionRules(this, *study, original_rules))
        editor_->applyEdit("changing the rules", replaceExclusionRules(std::move(*rules), original_rules));
    });
  }

  SharedViewState* view_state_;
  StudyEditor* editor_;
  QComboBox* measure_box_;
  bool user_selected_measure_ = false;
  QPushButton* exclude_button_ =
      makeButton("Exclude…", [this] { setTrialInclusion(TrialCorrection::Action::Exclude); });
  QPushButton* keep_button_ = makeButton("Keep…", [this] { setTrialInclusion(TrialCorrection::Action::Keep); });
  QPushButton* drift_button_ = makeButton("Correct drift…", [this] { correctDrift(); });
  QPushButton* revert_button_ = makeButton("Take back", [this] { revertCorrections(); });
  QTableView* grid_view_ = new QTableView;
  QualityGridModel* model_ = new QualityGridModel(this);
  SceneView* preview_ = new SceneView;
  QLabel* details_label_ = makeLabel("");
  Jobs::Handle preview_job_;
};

}  // namespace

Page* makeQualityPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor) {
  return new QualityPage(jobs, view_state, editor);
}

}  // namespace gazewright::app
