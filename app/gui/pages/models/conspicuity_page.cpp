#include <QGridLayout>
#include <QTabWidget>

#include "analysis/tables/tables.h"
#include "app/charts/conspicuity_charts.h"
#include "app/charts/stimulus_views.h"
#include "app/gui/pages/models/weight_mixer.h"
#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/figure_view.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {
namespace {

enum Tab { GalleryTab, MixerTab, ScatterTab };

constexpr std::array kTabCaptions{
    "Each map with its seven points. Sp is the share of fixations within 2° of a point; D′ is how far the map's peaks "
    "at the fixations stand above the rest. Click a map to see it large.",
    "Drag the weights to move the predicted points. This changes nothing in the study; weights are fitted and kept "
    "under Combination.",
    "A point for each image, scanpath and map. The correlation and the mean are those of all points."};

class ConspicuityPage final : public Page {
 public:
  explicit ConspicuityPage(Jobs& jobs) : Page("Conspicuity", jobs) {
    subject_box_ = addComboBox(getToolRow(), "Subject", {}, [this] { showMaps(); });
    const auto on_selector_changed = [this] {
      scatter_job_.reset();
      showMaps();
      showTab();
    };
    selector_box_ = addComboBox(getToolRow(), "How a map becomes seven points",
                                toQStringList(analysis::kSelectorNames.names), on_selector_changed);
    getToolRow()->addWidget(makeExportButton());

    image_list_->setFixedWidth(140);
    tabs_->addTab(makeGalleryTab(), "Gallery");
    tabs_->addTab(mixer_, "Mixer");
    auto* scatter_tab = new QWidget;
    scatter_tab->setLayout(makeRow({{scatter_view_->wrapInScrollArea(), 5}, {per_map_table_, 4}}));
    tabs_->addTab(scatter_tab, "D′ against Sp");
    addItems(getBodyLayout(), {error_label_, {makeRow({image_list_, {tabs_, 1}}), 1}});

    connect(image_list_, &QListWidget::currentTextChanged, this, [this](const QString& name) {
      selected_image_ = name;
      loadImage();
    });
    connect(tabs_, &QTabWidget::currentChanged, this, [this] { showTab(); });
  }

 private:
  QWidget* makeGalleryTab() {
    auto* gallery = new QWidget;
    auto* grid = new QGridLayout(gallery);
    constexpr int kColumnCount = 6;
    for (int map_index = 0; map_index < analysis::kMapCount; ++map_index) {
      tiles_[map_index] = new MapView(formatMapLabel(map_index), MapCard::Style::Tile);
      tiles_[map_index]->setObjectName(toQString(analysis::kMapNames[map_index].model));
      grid->addWidget(tiles_[map_index], map_index / kColumnCount, map_index % kColumnCount);
      connect(tiles_[map_index], &MapView::activated, this, [this, map_index] {
        mixer_->setWeights(analysis::makeSingleMapWeights(map_index));
        tabs_->setCurrentIndex(MixerTab);
      });
    }
    grid->addWidget(reference_view_, analysis::kMapCount / kColumnCount, analysis::kMapCount % kColumnCount, 1, -1);
    return gallery;
  }

  void refreshContent() override {
    image_list_->setImages(getImageNames());
    image_list_->selectImage(selected_image_);
    loadImage();
    scatter_job_.reset();
    showTab();
  }

  void showTab() {
    setCaption(kTabCaptions[tabs_->currentIndex()]);
    const bool is_scatter_tab = tabs_->currentIndex() == ScatterTab;
    image_list_->setEnabled(!is_scatter_tab);
    subject_box_->setEnabled(!is_scatter_tab);
    if (is_scatter_tab && !scatter_job_) computeScatter();
    const auto capture_figure = [this] {
      Figure figure = makeFigureFromWidget(*tabs_->currentWidget());
      figure.footnote = formatFootnote(*getAnalysis());
      return figure;
    };
    setExportable(is_scatter_tab ? scatter_export_
                                 : Exportable{.file_stem = "conspicuity", .capture_figure = capture_figure});
  }

  void loadImage() {
    image_job_.reset();
    if (image_list_->currentRow() < 0) return setImage(nullptr, isAnalysisComplete() ? kNoImagesMessage : "");
    const auto load_image = [source_analysis = getAnalysis(),
                             image_index = image_list_->currentRow()](const Progress&) {
      return std::make_shared<const MapScene::ImageData>(source_analysis, image_index);
    };
    image_job_ = getJobs().startJob(
        "Making the maps", load_image,
        [this](std::shared_ptr<const MapScene::ImageData> image_data) { setImage(std::move(image_data)); },
        [this](const QString& error) { setImage(nullptr, formatJobError(error)); });
  }

  void setImage(std::shared_ptr<const MapScene::ImageData> image_data, const QString& message = {}) {
    scene_ = {std::move(image_data), message};
    QStringList entries{"All subjects"};
    if (scene_.image_data) {
      for (const Scanpath& path : scene_.image_data->scorer.getImage().scanpaths)
        entries.push_back(formatViewerLabel(path));
    }
    repopulateComboBox(*subject_box_, entries);
    showMaps();
  }

  void showMaps() {
    scene_.selector = getSelector();
    scene_.scanpath_index.reset();
    if (subject_box_->currentIndex() > 0) scene_.scanpath_index = subject_box_->currentIndex() - 1;
    populateGallery();
    error_label_->setText(scene_.message);
    error_label_->setVisible(!scene_.message.isEmpty());
    mixer_->setScene(scene_);
  }

  void populateGallery() {
    const auto clear_gallery = [this](const QString& message) {
      for (MapView* tile : tiles_) tile->showMessage({});
      reference_view_->showMessage(message);
    };
    gallery_job_.reset();
    if (!scene_.image_data) return clear_gallery({});
    const auto show_maps = [this](const std::vector<MapCard>& cards) {
      for (const auto& [tile, card] : std::views::zip(tiles_, cards)) tile->showCard(card);
      reference_view_->showCard({scene_});
    };
    gallery_job_ = getJobs().startJob("Scoring the maps", std::bind_front(scoreAllMaps, scene_), show_maps,
                                      [clear_gallery](const QString& error) { clear_gallery(formatJobError(error)); });
  }

  void computeScatter() {
    scatter_view_->setFigure({});
    scatter_export_ = {};
    per_map_table_->setTable({});
    per_map_table_->setPlaceholder(hasSessions() ? "Computing…" : kNoDataMessage);
    if (!hasSessions() || !isAnalysisComplete()) return;
    const auto compute_scatter = [source_analysis = getAnalysis(), selector = getSelector()](const Progress& progress) {
      return analysis::computeDPrimeScatter(*source_analysis, selector, progress);
    };
    const auto show_scatter = [this](const analysis::DPrimeScatter& scatter) {
      Figure figure = makeDPrimeFigure(scatter);
      figure.footnote = formatFootnote(*getAnalysis());
      scatter_view_->setFigure(figure);
      scatter_export_ = {"conspicuity-summary", figure,
                         std::make_shared<const Table>(analysis::kConspicuitySummaryTable.makeTable(scatter))};
      per_map_table_->showTable(scatter_export_.table);
      showTab();
    };
    scatter_job_ = getJobs().startJob("Scoring the maps", compute_scatter, show_scatter, [this](const QString& error) {
      per_map_table_->setPlaceholder(formatJobError(error));
    });
  }

  [[nodiscard]] analysis::Selector getSelector() const {
    return static_cast<analysis::Selector>(selector_box_->currentIndex());
  }

  ImageList* image_list_ = new ImageList;
  QComboBox* subject_box_ = nullptr;
  QComboBox* selector_box_ = nullptr;
  QLabel* error_label_ = makeLabel("", "warning");
  QTabWidget* tabs_ = new QTabWidget;
  std::array<MapView*, analysis::kMapCount> tiles_{};
  MapView* reference_view_ = new MapView("The image and its fixations", MapCard::Style::Reference);
  WeightMixer* mixer_ = new WeightMixer(getJobs());
  FigureView* scatter_view_ = new FigureView;
  TableView* per_map_table_ = new TableView;

  MapScene scene_;
  Exportable scatter_export_;
  QString selected_image_;  // Persists across study reloads.
  Jobs::Handle image_job_;
  Jobs::Handle gallery_job_;
  Jobs::Handle scatter_job_;  // Retained while its result is valid.
};

}  // namespace

Page* makeConspicuityPage(Jobs& jobs) { return new ConspicuityPage(jobs); }

}  // namespace gazewright::app
