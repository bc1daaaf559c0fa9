#include <format>
#include <ranges>
#include <string>

#include "analysis/contrasts/contrast_file.h"
#include "analysis/contrasts/contrast_tables.h"
#include "analysis/contrasts/contrast_text.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"

namespace gazewright::app {
namespace {

class ContrastCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return analysis_arguments_.addCommonArguments(analysis_arguments_.addTimeCourseArguments(
        {{"--measure", &spec_.measure,
          std::format("A numeric column of the table aois or trials, a scanpath metric, or one of {}",
                      joinText(analysis::kContrastMeasures.names, ", ")),
          Argument::Required},
         {"--pairwise", &spec_.is_pairwise, "Also compare each pair of conditions, with corrected p values"},
         {"--permutations", &spec_.permutation_count, "The number of permutations of a permutation test"},
         makeEnumArgument("--table", &table_, analysis::kContrastTables, "The table to print"),
         {"--save", &should_save_, "Add this contrast to the study's reports"},
         {"--remove", &should_remove_, "Remove this contrast from the study's reports, and test nothing"}}));
  }

  void runCommand(TableSink& sink) override {
    completeSpec();
    const analysis::Analysis analysis = analysis_arguments_.makeAnalysis();
    const analysis::SelectionOptions& selection = analysis.getOptions().selection;
    if (should_save_ && !selection.subjects.empty())
      throw UsageError("--save cannot be combined with --subjects; use a subject variable or an exclusion");
    spec_.scope = analysis::ContrastScope::fromSelection(selection);
    // The split has no variables if no viewing has an image.
    for (std::string& name : spec_.variables)
      name = analysis.getSelection().variable_lookup->requireVariable(name).name;
    if (should_remove_) {
      analysis::removeContrast(analysis.getStudy(), spec_);
      return printMessage(std::format("removed the contrast {}", spec_.formatTitle()));
    }
    const analysis::ContrastResult result = analysis::runContrast(analysis, spec_, makeTerminalProgress("Testing"));
    const auto tables = analysis::makeContrastTables(result);
    if (!tables.contains(table_)) {
      const auto get_name = [](const auto& entry) { return analysis::kContrastTables[entry.first]; };
      throw UsageError(std::format("--table is {}, but the tables of {} are: {}", analysis::kContrastTables[table_],
                                   spec_.measure, joinText(tables | std::views::transform(get_name), ", ")));
    }
    printMessage(analysis::formatMethodText(result));
    for (const std::string& warning : result.warnings) printMessage(warning);
    printMessage(analysis::formatApaText(result));
    if (should_save_) {
      analysis::saveContrast(analysis.getStudy(), spec_);
      printMessage(std::format("saved the contrast {}", spec_.formatTitle()));
    }
    tables.at(table_).copyTo(sink);
  }

 private:
  // Adds the shared options to `spec_`. Throws UsageError if it is invalid.
  void completeSpec() {
    const analysis::AnalysisOptions options = analysis_arguments_.parseOptions();
    if (options.split_variables.empty()) throw UsageError("--by is required: it names the variables to test");
    if (should_save_ && should_remove_) throw UsageError("--save and --remove cannot be combined");
    spec_.variables = options.split_variables;
    spec_.options = options.time_course;
    try {
      spec_.validate();
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  }

  AnalysisArguments analysis_arguments_;
  analysis::ContrastSpec spec_;
  analysis::ContrastTable table_ = analysis::ContrastTable::Tests;
  bool should_save_ = false;
  bool should_remove_ = false;
};

}  // namespace

std::unique_ptr<Command> makeContrastCommand() { return std::make_unique<ContrastCommand>(); }

}  // namespace gazewright::app
