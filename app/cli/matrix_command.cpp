#include <functional>

#include "analysis/evaluation/pairwise_comparison.h"
#include "analysis/evaluation/transitions.h"
#include "analysis/tables/split_tables.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"

namespace gazewright::app {
namespace {

class MatrixCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    std::vector<std::string> kinds = makeChoices(analysis::kLevelNames.names);
    for (const analysis::MetricPart& part : analysis::getAllMetricParts()) kinds.emplace_back(part.name);
    return analysis_arguments_.addCommonArguments(
        {{"--of", &kind_, "A level, for the subjects' pooled transitions, or a metric, for each pair's mean",
          Argument::Required, kinds},
         makeEnumArgument("--scale", &scale_, analysis::kTransitionScales, "Scale of the transition matrix")});
  }

  void runCommand(TableSink& sink) override {
    const analysis::Analysis analysis = analysis_arguments_.makeAnalysis();
    const std::vector<Table> tables = analysis::computeForEachCell(
        analysis, makeTerminalProgress("Comparing"), std::bind_front(&MatrixCommand::computeMatrix, this));
    analysis::mergeCellTables(analysis.getSplit(), tables).copyTo(sink);
  }

 private:
  [[nodiscard]] Table computeMatrix(const analysis::Analysis& analysis, const Progress& progress) const {
    if (std::ranges::contains(analysis::kLevelNames.names, kind_)) {
      const analysis::Level level = analysis::kLevelNames.parse(kind_, "--of");
      return analysis::poolTransitions(analysis, level).toLabelledMatrix(scale_).toTable();
    }
    const analysis::MetricPart& part = findByName(analysis::getAllMetricParts(), kind_, "--of");
    if (const std::string warning = analysis::formatMatrixWarning(analysis, part, {}); !warning.empty())
      printMessage(warning);
    return analysis::computeSimilarityMatrix(analysis, part, {}, progress).toTable();
  }

  AnalysisArguments analysis_arguments_;
  std::string kind_;
  analysis::TransitionScale scale_ = analysis::TransitionScale::Count;
};

}  // namespace

std::unique_ptr<Command> makeMatrixCommand() { return std::make_unique<MatrixCommand>(); }

}  // namespace gazewright::app
