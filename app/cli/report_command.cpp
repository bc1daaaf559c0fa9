#include <format>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/contrasts/contrast_spec.h"
#include "analysis/selection/variable_lookup.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "app/gui/application.h"
#include "app/report/report_directory.h"

namespace gazewright::app {
namespace {

class ReportCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return analysis_arguments_.addCommonArguments(analysis_arguments_.addTimeCourseArguments(
        {{"--out", &output_directory_,
          "Output directory for index.html, its figures and its tables: absent, empty or an earlier report",
          Argument::Required},
         {"--contrast", &formulas_,
          "Contrasts besides the saved ones, such as \"dwell_ms[class=person] ~ task * age\""},
         {"--pairwise", &is_pairwise_, "Also compare each pair of conditions in those contrasts"}}));
  }

  void runCommand(TableSink& /*sink*/) override {
    if (output_directory_.empty()) throw UsageError("--out is empty, expected a directory path");
    const std::vector<analysis::ContrastSpec> contrasts = parseContrasts();
    requireReportDirectory(output_directory_);
    const analysis::Analysis analysis = analysis_arguments_.makeAnalysis(true);
    const analysis::VariableLookup variables(analysis.getStudy());
    for (const analysis::ContrastSpec& spec : contrasts) {
      for (const std::string& name : spec.variables) std::ignore = variables.requireVariable(name);
    }
    writeReportOffscreen(analysis, contrasts, output_directory_, makeTerminalProgress("Making the report"));
    printMessage(std::format("wrote {}", (output_directory_ / "index.html").string()));
  }

 private:
  [[nodiscard]] std::vector<analysis::ContrastSpec> parseContrasts() const {
    analysis::TimeCourseOptions default_options = analysis_arguments_.parseOptions().time_course;
    default_options.aoi.reset();
    std::vector<analysis::ContrastSpec> contrasts;
    try {
      for (const std::string& formula : formulas_)
        contrasts.emplace_back(analysis::ContrastSpec::parseFormula(formula, default_options)).is_pairwise =
            is_pairwise_;
    } catch (const Error& error) {
      throw UsageError(std::format("--contrast: {}", error.what()));
    }
    return contrasts;
  }

  AnalysisArguments analysis_arguments_;
  Path output_directory_;
  std::vector<std::string> formulas_;
  bool is_pairwise_ = false;
};

}  // namespace

std::unique_ptr<Command> makeReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace gazewright::app
