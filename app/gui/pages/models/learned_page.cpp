#include <QFileDialog>
#include <format>

#include "analysis/models/external/external_model.h"
#include "analysis/models/registry.h"
#include "app/controller/model_descriptions.h"
#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/form.h"
#include "core/storage/study_write_lock.h"

namespace gazewright::app {
namespace {

std::optional<Path> promptForModelPath(QWidget* parent) {
  QDialog dialog(parent);
  auto* form = new Form;
  form->addRow(
      makeLabel("It is tried on every image, then copied into the study, and named after its file.", "caption"));
  Path map_directory;
  Path file;
  form->addDirectoryField("Folder of maps", map_directory, "A grey map for each image");
  form->addPathField("Or a file", file, [&] {
    return QFileDialog::getOpenFileName(&dialog, "A table of scanpaths, or a network", {},
                                        "Models (*.csv *.tsv *.onnx)");
  });
  const bool is_accepted = execDialog(dialog, "Add a model", form, "Add", [&] {
    if (map_directory.empty() == file.empty()) throw Error("Specify exactly one of a map directory and a model file.");
  });
  return is_accepted ? std::optional(map_directory.empty() ? file : map_directory) : std::nullopt;
}

class LearnedPage final : public Page {
 public:
  LearnedPage(Jobs& jobs, ModelCallback set_model_enabled)
      : Page("Fit or add", jobs), set_model_enabled_(std::move(set_model_enabled)) {
    setCaption("The leaderboard ranks the model learned, and any that you add here.");
    weights_label_->setObjectName("source");
    error_label_->setObjectName("error");
    error_label_->hide();
    external_model_list_->setObjectName("external");
    addItems(getBodyLayout(), {makeLabel("The model learned", "heading"), makeRow({{weights_label_, 1}, fit_button_})});
    getBodyLayout()->addSpacing(12);
    QLabel* hint = makeLabel(
        "A folder with a grey map for each image, a table of scanpaths (image, x_px, y_px), or an ONNX file.");
    addItems(getBodyLayout(), {makeLabel("Other people's models", "heading"),
                               makeRow({{hint, 1}, add_button_, remove_button_}),
                               error_label_,
                               {external_model_list_, 1}});
    connect(external_model_list_, &QListWidget::currentRowChanged, this,
            [this](int row) { remove_button_->setEnabled(row >= 0); });
  }

 private:
  void refreshContent() override {
    const StudyLayout& layout = getAnalysis()->getStudy().layout;
    const Path models_directory = layout.root.empty() ? Path() : layout.getModelsDirectory();
    weights_label_->setText(describeLearnedWeights(models_directory));
    fit_button_->setEnabled(hasSessions());
    add_button_->setEnabled(!models_directory.empty());
    external_models_ = analysis::listExternalModels(models_directory);
    external_model_list_->clear();
    for (const analysis::ModelId& id : external_models_) external_model_list_->addItem(formatModelLabel(id));
    remove_button_->setEnabled(false);
  }

  void addModel() {
    const auto source_analysis = getAnalysis();
    const auto path = promptForModelPath(this);
    if (!path) return;
    error_label_->hide();
    const auto add_model = [source_analysis, path = *path](const Progress& progress) {
      const StudyWriteLock lock(source_analysis->getStudy().layout, StudyWriteLock::Migration::Deferred);
      analysis::ModelId id = analysis::addExternalModel(path, source_analysis->getModelRunner().getContext(), progress);
      lock.migrate();  // Only after the model is accepted. Every format version stores external models alike.
      return id;
    };
    const auto on_added = [this](const analysis::ModelId& id) {
      set_model_enabled_(id, true);
      Q_EMIT studyChanged();
    };
    add_jobs_.push_back(getJobs().startJob("Trying the model", add_model, on_added, [this](const QString& error) {
      error_label_->setText("The model was not added. " + error);
      error_label_->show();
    }));
  }

  void removeSelectedModel() {
    if (external_model_list_->currentItem() == nullptr) return;
    const analysis::ModelId id = external_models_[external_model_list_->currentRow()];
    const auto remove_model = [&id, study = getAnalysis()->getStudy().layout] {
      const StudyWriteLock lock(study);
      analysis::removeExternalModel(id, study.getModelsDirectory());
    };
    QDialog dialog(this);
    auto* form = new Form;
    form->addRow(makeLabel(toQString(std::format("This deletes the study's copy of {}.", id.getName()))));
    if (!execDialog(dialog, "Remove a model", form, "Delete", [&] { runAndWait(remove_model); })) return;
    set_model_enabled_(id, false);
    Q_EMIT studyChanged();
  }

  ModelCallback set_model_enabled_;
  QLabel* weights_label_ = makeLabel("");
  QPushButton* fit_button_ =
      makeButton("Fit to this study", [this] { fitModel(analysis::BuiltinModel::Learned, {}); }, "primary");
  QListWidget* external_model_list_ = new QListWidget;
  QPushButton* add_button_ = makeButton("Add a model…", [this] { addModel(); });
  QPushButton* remove_button_ = makeButton("Remove…", [this] { removeSelectedModel(); });
  QLabel* error_label_ = makeLabel("", "error");
  std::vector<analysis::ModelId> external_models_;  // The rows of `external_model_list_`.
  std::vector<Jobs::Handle> add_jobs_;              // A new job does not cancel earlier ones.
};

}  // namespace

Page* makeLearnedPage(Jobs& jobs, ModelCallback set_model_enabled) {
  return new LearnedPage(jobs, std::move(set_model_enabled));
}

}  // namespace gazewright::app
