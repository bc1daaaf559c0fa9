#include "analysis/evaluation/fitting/study_fit.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "core/base/csv_writer.h"

namespace gazewright::app {
namespace {

class FitCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    std::vector<std::string> fittable_models;
    fittable_models.reserve(analysis::kFittableModels.size());
    for (const analysis::ModelId id : analysis::kFittableModels) fittable_models.push_back(id.getName());
    return {{"STUDY", &study_directory_, "Study directory", Argument::Required},
            {"--model", &model_name_, "The model to fit", Argument::Required, fittable_models},
            {"--model-option", &context_.options, "Model options; see docs/models.md"},
            {"--out", &output_directory_, "Output directory for all of the fit's tables, as CSV"},
            subset_.makeSubjectsArgument(),
            subset_.makeImagesArgument(),
            subset_.makeWhereArgument(),
            {"--simulated", &include_simulated_, "Pool simulated subjects with human subjects"},
            {"--seed", &context_.seed, "Random seed for the folds and the initial weights"}};
  }

  void runCommand(TableSink& sink) override {
    const analysis::ModelId id = parseModelArgument(model_name_, {});
    analysis::validateModelOptions({&id, 1}, context_.options);
    const auto study = openStudy(study_directory_);
    const analysis::Selection selection =
        analysis::selectViewings(*study, subset_.applySubset(*study, {.include_simulated = include_simulated_}));
    for (const std::string& warning : selection.formatWarnings()) printMessage(warning);
    context_.images = selection.images;
    const analysis::FitReport report = analysis::fitStudyModel(*study, id, context_, makeTerminalProgress("Fitting"));
    report.at(0).table.copyTo(sink);
    if (output_directory_.empty()) return;
    for (const auto& [name, table] : report) writeAtomically(output_directory_ / (name + ".csv"), toCsv(table));
  }

 private:
  Path study_directory_;
  std::string model_name_;
  SubsetArguments subset_;
  analysis::ModelContext context_;
  Path output_directory_;
  bool include_simulated_ = false;
};

}  // namespace

std::unique_ptr<Command> makeFitCommand() { return std::make_unique<FitCommand>(); }

}  // namespace gazewright::app
