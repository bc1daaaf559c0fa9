#include <format>

#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "app/controller/study_creation.h"
#include "app/report/table_files.h"
#include "core/base/csv_writer.h"

namespace gazewright::app {
namespace {

class DemoCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY", &study_directory_, "Study directory (default: in the user's application data directory)"}};
  }

  void runCommand(TableSink& sink) override {
    if (study_directory_.empty()) study_directory_ = getDemoDirectory();
    ensureDemoStudy(study_directory_, makeTerminalProgress("Running simulated subjects"));
    const auto study = openStudy(study_directory_);
    const analysis::Analysis analysis(study,
                                      {.models = analysis::listDefaultModels(study->layout.getModelsDirectory())});
    TableFiles files;
    for (const analysis::TableDefinition* definition : {&analysis::kMpdTable, &analysis::kSpTable}) {
      const Table table = definition->compute(analysis);
      files[definition] = {table.columns, toCsv(table)};
      table.copyTo(sink);
      sink.addRow({});
    }
    addMissingTables(files, analysis);
    const Path results_directory = study_directory_ / "results";
    for (const auto& [definition, file] : files)
      writeAtomically(results_directory / std::format("{}.csv", definition->name), file.csv);
    printMessage(std::format("the demo's subjects are simulated. The study is in {}, and its tables are in {}",
                             study_directory_.string(), results_directory.string()));
  }

 private:
  Path study_directory_;
};

}  // namespace

std::unique_ptr<Command> makeDemoCommand() { return std::make_unique<DemoCommand>(); }

}  // namespace gazewright::app
