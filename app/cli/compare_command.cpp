#include "analysis/metrics/metric.h"
#include "analysis/tables/comparison.h"
#include "analysis/tables/split_tables.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"

namespace gazewright::app {
namespace {

class CompareCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return analysis_arguments_.addCommonArguments(
        {{"--metrics", &metrics_, "Comma-separated metric names", Argument::Required,
          makeChoices(getEntryNames(analysis::getAllMetrics()))}});
  }

  void runCommand(TableSink& sink) override {
    const analysis::Analysis analysis = analysis_arguments_.makeAnalysis();
    analysis::writeForEachCell(analysis, sink, makeTerminalProgress("Comparing"),
                               [this](const analysis::Analysis& cell, TableSink& rows, const Progress& progress) {
                                 analysis::writeComparison(cell, metrics_, rows, progress);
                               });
  }

 private:
  AnalysisArguments analysis_arguments_;
  std::vector<std::string> metrics_;
};

}  // namespace

std::unique_ptr<Command> makeCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace gazewright::app
