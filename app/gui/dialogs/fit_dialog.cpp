#include "app/gui/dialogs/fit_dialog.h"

#include <QTabWidget>

#include "analysis/evaluation/fitting/study_fit.h"
#include "app/gui/dialogs/job_dialog.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {

void showFitDialog(QWidget* parent, Jobs& jobs, std::shared_ptr<const analysis::Analysis> analysis,
                   const analysis::ModelId& model, std::vector<std::string> model_options,
                   std::function<void()> on_success) {
  const QString model_name = toQString(model.getName());
  auto* tabs = new QTabWidget;
  auto* dialog = new JobDialog(parent, jobs,
                               {.title = "Fit " + model_name,
                                .status = "Fitting, and scoring on images that are left out…",
                                .failure_prefix = "The fit failed; the study's weights are unchanged. ",
                                .action_label = "Export CSV…",
                                .content = tabs});
  dialog->setObjectName("fit");
  dialog->resize(900, 520);
  dialog->connectAction(
      [tabs] { static_cast<TableView*>(tabs->currentWidget())->exportCsv(tabs->tabText(tabs->currentIndex())); });
  const auto fit_model = [analysis = std::move(analysis), model,
                          options = std::move(model_options)](const Progress& progress) {
    return analysis::fitStudyModel(analysis->getStudy(), model,
                                   {analysis->getSelection().images, analysis->getOptions().seed,
                                    analysis->getStudy().layout.getModelsDirectory(), options},
                                   progress);
  };
  dialog->startJob("Fitting " + model_name, fit_model,
                   [=, on_success = std::move(on_success)](analysis::FitReport report) {
                     for (auto& [name, table] : report) {
                       auto* view = new TableView;
                       view->setTable(std::move(table));
                       tabs->addTab(view, toQString(name));
                     }
                     dialog->showSuccess("The study now has its own weights for " + model_name + ".");
                     on_success();
                   });
  dialog->show();
}

}  // namespace gazewright::app
