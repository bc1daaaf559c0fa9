#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QSet>
#include <QTreeWidget>

#include "analysis/evaluation/weight_table.h"
#include "analysis/models/combination/combination_model.h"
#include "analysis/tables/image_classes.h"
#include "app/charts/conspicuity_charts.h"
#include "app/controller/model_descriptions.h"
#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/figure_view.h"
#include "core/storage/images.h"

namespace gazewright::app {
namespace {

constexpr QSize kPreviewSize(300, 130);

QImage readThumbnail(const Path& path, double pixel_ratio) {
  QImage thumbnail = readImage(path).scaled(kPreviewSize * pixel_ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  thumbnail.setDevicePixelRatio(pixel_ratio);
  return thumbnail;
}

class CombinationPage final : public Page {
 public:
  explicit CombinationPage(Jobs& jobs) : Page("Combination", jobs) {
    getToolRow()->addWidget(makeExportButton());
    setCaption(
        "Each class of images gets its own mixture of the sixteen maps. A fit is scored on images that it has not "
        "seen, beside the best single map and the anchors.");
    getBodyLayout()->addLayout(makeRow({makeClassColumn(), {makeWeightColumn(), 1}}, 16), 1);
  }

 private:
  QLayout* makeClassColumn() {
    image_tree_->setObjectName("classes");
    image_tree_->setHeaderLabels({"image", "class"});
    image_tree_->header()->setSectionResizeMode(QHeaderView::Stretch);
    image_tree_->setRootIsDecorated(false);
    image_tree_->setUniformRowHeights(true);
    image_tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    image_tree_->setFixedWidth(kPreviewSize.width());
    connect(image_tree_, &QTreeWidget::currentItemChanged, this, [this] { showPreview(); });
    connect(image_tree_, &QTreeWidget::itemSelectionChanged, this,
            [this] { assign_button_->setEnabled(!image_tree_->selectedItems().empty()); });
    preview_label_->setFixedSize(kPreviewSize);
    preview_label_->setAlignment(Qt::AlignCenter);
    class_box_->setObjectName("class");
    class_box_->lineEdit()->setPlaceholderText("No class");
    assign_button_->setToolTip("Puts the selected images in this class");

    QPushButton* import_button = makeButton("Read classes from a table…", [this] { importClassTable(); }, "link");
    return makeColumn({{image_tree_, 1}, preview_label_, makeRow({{class_box_, 1}, assign_button_}), import_button}, 6);
  }

  QLayout* makeWeightColumn() {
    QBoxLayout* option_row = makeRow({kStretch});
    method_box_ =
        addComboBox(option_row, "Fit method",
                    QStringList{"Whichever validates best"} + toQStringList(analysis::kFitMethodTitles.names), [] {});
    selector_box_ = addComboBox(option_row, "The selector that the fit is scored with",
                                toQStringList(analysis::kSelectorNames.names), [] {});
    centre_prior_box_ = addCheckBox(option_row, "Centre prior", false, [] {});
    centre_prior_box_->setToolTip("Scores the fit with a bias towards the image's centre");
    option_row->addWidget(fit_button_);
    weights_label_->setObjectName("source");
    return makeColumn({weights_label_, {weight_chart_->wrapInScrollArea(), 1}, option_row}, 6);
  }

  void refreshContent() override {
    showClasses();
    showWeights();
    fit_button_->setEnabled(hasSessions());
  }

  void showClasses() {
    const QString previous_image = current_image_;
    const QString class_text = class_box_->currentText();
    QSet<QString> selected_names;
    for (const QTreeWidgetItem* item : image_tree_->selectedItems()) selected_names.insert(item->text(0));
    image_tree_->clear();
    QItemSelection selection;
    QStringList classes;
    for (const analysis::ViewedImage& image : getAnalysis()->getSelection().images) {
      auto* item = new QTreeWidgetItem(image_tree_,
                                       {toQString(image.stimulus->getName()), toQString(image.stimulus->image_class)});
      if (item->text(0) == previous_image) image_tree_->setCurrentItem(item, 0, QItemSelectionModel::NoUpdate);
      if (selected_names.contains(item->text(0))) {
        const int row = image_tree_->topLevelItemCount() - 1;
        selection.select(image_tree_->model()->index(row, 0), image_tree_->model()->index(row, 1));
      }
      if (!item->text(1).isEmpty() && !classes.contains(item->text(1))) classes.push_back(item->text(1));
    }
    image_tree_->selectionModel()->select(selection, QItemSelectionModel::Select);
    if (image_tree_->currentItem() == nullptr && previous_image.isEmpty())
      image_tree_->setCurrentItem(image_tree_->topLevelItem(0));
    classes.sort(Qt::CaseInsensitive);
    class_box_->clear();
    class_box_->addItems(classes);
    class_box_->setCurrentText(class_text);
    assign_button_->setEnabled(!image_tree_->selectedItems().empty());
  }

  void showWeights() {
    try {
      const analysis::CombinationWeights weights =
          analysis::loadCombinationWeights(getAnalysis()->getStudy().layout.getModelsDirectory());
      Figure figure = makeWeightFigure(weights);
      figure.footnote = describeCombinationWeights(weights);
      weight_chart_->setFigure(figure);
      setExportable({"combination-weights", figure, std::make_shared<const Table>(analysis::makeWeightTable(weights))});
      weights_label_->setText(figure.footnote);
    } catch (const Error& error) {
      weight_chart_->setFigure({});
      setExportable({});
      weights_label_->setText(error.what());
    }
  }

  void showPreview() {
    preview_job_.reset();
    preview_label_->clear();
    if (image_tree_->currentItem() == nullptr) return;
    current_image_ = image_tree_->currentItem()->text(0);
    const auto& stimuli = getAnalysis()->getStudy().stimuli;
    const auto stimulus = stimuli.find(current_image_.toStdString());
    if (stimulus == stimuli.end()) return;
    preview_job_ = getJobs().startJob(
        "Loading the image",
        [path = stimulus->second.path, ratio = devicePixelRatioF()](const Progress&) {
          return readThumbnail(path, ratio);
        },
        [this](const QImage& thumbnail) { preview_label_->setPixmap(QPixmap::fromImage(thumbnail)); },
        [this](const QString& error) { preview_label_->setText(error); });
  }

  void assignClassToSelection() {
    analysis::ImageClasses classes;
    for (const QTreeWidgetItem* item : image_tree_->selectedItems()) {
      classes[item->text(0).toStdString()] = class_box_->currentText().toStdString();
    }
    startClassAssignment([classes](const Study&) { return classes; });
  }

  void importClassTable() {
    const QString file = QFileDialog::getOpenFileName(this, "A table with the columns image and class", {},
                                                      "Tables (*.csv *.tsv *.txt)");
    if (!file.isEmpty())
      startClassAssignment([file](const Study& study) { return analysis::readClassTable(study, file.toStdString()); });
  }

  void startClassAssignment(std::function<analysis::ImageClasses(const Study&)> get_classes) {
    modifyStudy("Assigning the classes",
                [source_analysis = getAnalysis(), get_classes = std::move(get_classes)](const Progress&) {
                  return analysis::assignClasses(source_analysis->getStudy(), get_classes(source_analysis->getStudy()));
                });
  }

  void fitCombination() {
    std::vector<std::string> options;
    if (method_box_->currentIndex() > 0)
      options.emplace_back(analysis::kFitMethodNames.names[method_box_->currentIndex() - 1]);
    if (static_cast<analysis::Selector>(selector_box_->currentIndex()) == analysis::Selector::Clustering)
      options.emplace_back(analysis::kClusteringOption);
    if (centre_prior_box_->isChecked()) options.emplace_back(analysis::kCentrePriorOption);
    fitModel(analysis::BuiltinModel::Combination, options);
  }

  QTreeWidget* image_tree_ = new QTreeWidget;
  QLabel* preview_label_ = makeLabel("", "caption");
  QComboBox* class_box_ = makeEditableComboBox();
  QPushButton* assign_button_ = makeButton("Assign", [this] { assignClassToSelection(); });
  QComboBox* method_box_ = nullptr;
  QComboBox* selector_box_ = nullptr;
  QCheckBox* centre_prior_box_ = nullptr;
  QPushButton* fit_button_ = makeButton("Fit to this study", [this] { fitCombination(); }, "primary");
  QLabel* weights_label_ = makeLabel("", "heading");
  FigureView* weight_chart_ = new FigureView;

  QString current_image_;  // Persists across study reloads.
  Jobs::Handle preview_job_;
};

}  // namespace

Page* makeCombinationPage(Jobs& jobs) { return new CombinationPage(jobs); }

}  // namespace gazewright::app
