#include <QGridLayout>
#include <QListView>
#include <QSlider>
#include <format>

#include "analysis/models/com/stages.h"
#include "app/charts/card.h"
#include "app/charts/com_trace_painter.h"
#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/canvas.h"

namespace gazewright::app {
namespace {

using analysis::com::Trace;

constexpr int kSaccadeCount = 60;

struct ImagePanel final : Canvas {
  ImagePanel() { showImage({}, {}); }

  void showImage(const QString& title, const QImage& image, const CardOverlay& overlay = {}) {
    setAccessibleName(title);
    setPaintFunction([=](QPainter& painter, const QRectF& card,
                         const Palette&) { drawImageCard(painter, card, title, image, overlay); },
                     image.isNull() ? RenderThread::Gui : RenderThread::Any);
  }
};

class ComPage final : public Page {
 public:
  explicit ComPage(Jobs& jobs) : Page("Attention", jobs) {
    fit_button_->setToolTip("Trains the networks on this study's AOI classes, and the saccade lengths on its subjects");
    fit_button_->setEnabled(false);
    image_box_->setObjectName("image");
    image_box_->setAccessibleName("Image");
    image_box_->setMinimumContentsLength(16);
    qobject_cast<QListView*>(image_box_->view())->setUniformItemSizes(true);
    image_box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addItems(getToolRow(), {image_box_, fit_button_, makeExportButton()});
    connect(image_box_, &QComboBox::currentIndexChanged, this, [this] {
      slider_->setValue(1);
      computeTrace();
    });

    auto* grid = new QGridLayout;
    panel_container_ = makePanel(grid);
    addItems(getBodyLayout(), {{panel_container_, 1}, makeStepControls(), makeOptionGrid()});
    grid->addWidget(scene_panel_, 0, 0, 2, 1);
    grid->addWidget(map_panel_, 0, 1, 1, 2);
    grid->addWidget(window_panel_, 1, 1);
    grid->addWidget(step_details_label_, 1, 2);
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(0, 1);
    grid->setRowStretch(1, 1);
    window_panel_->setFixedWidth(132);
    step_details_label_->setFixedWidth(224);
    step_details_label_->setObjectName("step_details");
    scene_panel_->setObjectName("scene");
    scene_panel_->setMinimumSize(240, 220);

    QBoxLayout* layer_row = makeRow({}, 6);
    grid->addLayout(layer_row, 2, 0, 1, -1);
    for (ImagePanel*& panel : layer_panels_) {
      panel = new ImagePanel;
      panel->setObjectName("layer");
      panel->setFixedHeight(104);
      layer_row->addWidget(panel, 1);
    }
  }

 private:
  QLayout* makeStepControls() {
    QBoxLayout* row = makeRow({makeButton("Back", [this] { slider_->setValue(slider_->value() - 1); }),
                               makeButton("Next saccade", [this] { slider_->setValue(slider_->value() + 1); }),
                               {slider_, 1},
                               counter_label_});
    slider_->setObjectName("saccade");
    slider_->setAccessibleName("Saccade");
    slider_->setRange(1, kSaccadeCount);
    counter_label_->setMinimumWidth(counter_label_->fontMetrics().horizontalAdvance("Saccade 00 of 00   "));
    show_field_box_ = addCheckBox(row, "Show the re-centring field", false, [this] { showStep(); });
    connect(slider_, &QSlider::valueChanged, this, &ComPage::showStep);
    return row;
  }

  QLayout* makeOptionGrid() {
    constexpr int kColumnCount = 5;
    auto* grid = new QGridLayout;
    for (const analysis::com::StageOption& entry : analysis::com::kStageOptions) {
      const int index = static_cast<int>(option_boxes_.size());
      QCheckBox* box = option_boxes_.emplace_back(makeCheckBox(
          toQString(entry.label), analysis::com::EnabledStages().*entry.stage, [this](bool) { computeTrace(); }));
      box->setObjectName(toQString(entry.option));
      box->setToolTip(toQString(
          std::format("{} (--model-option {}): {}.", box->isChecked() ? "Off" : "On", entry.option, entry.effect)));
      grid->addWidget(box, index / kColumnCount, index % kColumnCount);
    }
    return grid;
  }

  [[nodiscard]] std::vector<std::string> getModelOptions() const {
    std::vector<std::string> names;
    for (const auto& [box, entry] : std::views::zip(option_boxes_, analysis::com::kStageOptions)) {
      if (box->isChecked() != analysis::com::EnabledStages().*entry.stage) names.emplace_back(entry.option);
    }
    return names;
  }

  void refreshContent() override {
    repopulateComboBox(*image_box_, getImageNames());
    fit_button_->setEnabled(image_box_->count() > 0);
    computeTrace();
  }

  void computeTrace() {
    if (image_box_->currentIndex() < 0) return cancelComputation(isAnalysisComplete() ? kNoImagesMessage : "");
    const auto compute_trace = [source_analysis = getAnalysis(), image_index = image_box_->currentIndex(),
                                model_options = getModelOptions()](const Progress& progress) {
      const analysis::ModelContext context{.models_directory = source_analysis->getStudy().layout.getModelsDirectory(),
                                           .options = model_options};
      return std::make_shared<const Trace>(analysis::com::traceRun(
          source_analysis->getSelection().images.at(image_index), context, kSaccadeCount, progress));
    };
    const auto on_traced = [this](std::shared_ptr<const Trace> result) {
      trace_ = std::move(result);
      setCaption(QString("The model com, saccade by saccade, with %1%2. The switches apply to this page alone.")
                     .arg(trace_->has_fitted_weights ? "this study's own weights"
                                                     : "the built-in weights for breakfast scenes",
                          trace_->was_fitted_to_image ? ", which have learnt from this image" : ""));
      showStep();
      setExportable(
          {.file_stem = "attention", .capture_figure = [this] { return makeFigureFromWidget(*panel_container_); }});
    };
    startComputation("Running com", compute_trace, on_traced);
  }

  void showMessage(const QString& message) override {
    trace_.reset();
    setCaption("The model com, saccade by saccade.");
    for (ImagePanel* panel : layer_panels_) panel->showImage({}, {});
    map_panel_->showImage({}, {});
    window_panel_->showImage({}, {});
    scene_panel_->showImage(message, {});
    step_details_label_->clear();
    counter_label_->clear();
  }

  void showStep() {
    if (!trace_) return;
    const std::size_t step_index = slider_->value() - 1;
    const Trace::Step& step = trace_->steps[step_index];
    counter_label_->setText(QString("Saccade %1 of %2").arg(step_index + 1).arg(kSaccadeCount));
    step_details_label_->setText(describeComStep(step));
    const bool show_field = show_field_box_->isChecked();
    scene_panel_->showImage(
        show_field ? "Where re-centring leads from each place, and the hypothesis there"
                   : "From the last fixation to the chosen peak, and on to the object's centre",
        trace_->image, [trace = trace_, step_index, show_field](QPainter& painter, const QTransform& view_from_unit) {
          ComTracePainter trace_painter(painter, view_from_unit, *trace);
          if (show_field) return trace_painter.drawRecentringField();
          trace_painter.drawScanpath(step_index);
          trace_painter.drawInspection(step_index);
          trace_painter.drawCandidates(step_index);
        });
    map_panel_->showImage("Cortical map; dark places are fading back in", step.map,
                          [trace = trace_, step_index](QPainter& painter, const QTransform& view_from_unit) {
                            ComTracePainter(painter, view_from_unit, *trace).drawCandidates(step_index);
                          });
    window_panel_->showImage("Recognition window", step.window);
    for (const auto& [panel, layer, weight] : std::views::zip(layer_panels_, trace_->layers, step.weights))
      panel->showImage(toQString(std::format("{}  × {:.2f}", layer.name, weight)), layer.image);
  }

  QComboBox* image_box_ = new QComboBox;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* counter_label_ = new QLabel;
  QCheckBox* show_field_box_ = nullptr;
  QLabel* step_details_label_ = makeLabel("");
  QPushButton* fit_button_ = makeButton("Fit…", [this] { fitModel(analysis::BuiltinModel::Com, getModelOptions()); });
  QWidget* panel_container_ = nullptr;
  ImagePanel* scene_panel_ = new ImagePanel;
  ImagePanel* map_panel_ = new ImagePanel;
  ImagePanel* window_panel_ = new ImagePanel;
  std::array<ImagePanel*, analysis::com::kLayerNames.size()> layer_panels_{};
  std::vector<QCheckBox*> option_boxes_;  // In the order of kStageOptions.
  std::shared_ptr<const Trace> trace_;
};

}  // namespace

Page* makeComPage(Jobs& jobs) { return new ComPage(jobs); }

}  // namespace gazewright::app
