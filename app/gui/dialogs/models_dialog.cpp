#include <set>

#include "analysis/models/registry.h"
#include "app/controller/model_descriptions.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {

std::optional<analysis::AnalysisOptions> promptForModels(QWidget* parent, const Study& study,
                                                         analysis::AnalysisOptions options) {
  QDialog dialog(parent);
  auto* form = new Form;
  form->addRow(makeLabel(
      "Each ticked model is run once on every image. The baselines centre and random are always there.", "caption"));
  auto* model_list = new CheckList("models");
  auto* option_list = new CheckList("switches");
  std::set<std::string_view> option_names;
  const std::vector<analysis::ModelId> models = analysis::listModels(study.layout.getModelsDirectory());
  for (const analysis::ModelId& model : models) {
    if (model.isBaseline()) continue;
    model_list->addEntry(model.getName(), formatModelLabel(model), std::ranges::contains(options.models, model));
    for (const std::string_view option : analysis::getModelOptions(model)) {
      if (option_names.insert(option).second) option_list->addEntry(std::string(option), toQString(option), false);
    }
  }
  model_list->setMinimumSize(480, 260);
  form->addRow(model_list->makeHeading("Models"));
  form->addRow(model_list);
  option_list->setCheckedNames(options.model_options);
  option_list->setMaximumHeight(90);
  form->addEditor("Switches", option_list);
  form->setRowVisible(option_list, !option_names.empty());
  form->addNumberField("Seed", options.seed, {0, 1e9});
  const bool is_accepted = execDialog(dialog, "Choose models", form, "Run", [&] {
    options.models = models;
    std::erase_if(options.models, [checked_names = model_list->getCheckedNames()](const analysis::ModelId& model) {
      return !std::ranges::contains(checked_names, model.getName());
    });
    options.models.append_range(analysis::kBaselines);
    options.model_options = option_list->getCheckedNames();
    analysis::validateModelOptions(options.models, options.model_options);
  });
  return is_accepted ? std::optional(options) : std::nullopt;
}

}  // namespace gazewright::app
