#include "analysis/tables/tables.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "app/controller/study_export.h"
#include "core/io/bids_layout.h"

namespace gazewright::app {
namespace {

class ExportCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return analysis_arguments_.addCommonArguments(analysis_arguments_.addTimeCourseArguments(
        {{"--table", &table_name_, "The table to print", Argument::Optional, makeChoices(analysis::getTableNames())},
         {"--pooled", &pooled_, "Sum the transitions over subjects and images"},
         {"--dataset", &dataset_directory_, "Write the scanpaths to this directory, as a plain dataset"},
         {"--bids", &bids_directory_,
          "Write the whole study to this directory as BIDS, and print the key to its pseudonyms"},
         {"--keep-ids", &bids_options_.keep_ids, "In BIDS: the original subject ids instead of pseudonyms"},
         {"--with-text", &bids_options_.include_text, "In BIDS: variables, messages and the reasons for exclusions"},
         {"--with-video", &bids_options_.include_video, "In BIDS: the eye video"},
         {"--recorded-eye", &recorded_eye_, "In BIDS: the eye of the sessions that do not specify it",
          Argument::Optional, makeChoices(kBidsEyes.names)}}));
  }

  void runCommand(TableSink& sink) override {
    if (std::ranges::count(std::array{table_name_.empty(), dataset_directory_.empty(), bids_directory_.empty()},
                           false) != 1) {
      throw UsageError("specify exactly one of --table, --dataset and --bids");
    }
    if (pooled_ && !table_name_.ends_with("transitions")) throw UsageError("--pooled requires --table transitions");
    if (!recorded_eye_.empty()) bids_options_.recorded_eye = kBidsEyes.parse(recorded_eye_, "--recorded-eye");
    if (bids_directory_.empty() &&
        (bids_options_.keep_ids || bids_options_.include_video || bids_options_.recorded_eye))
      throw UsageError("--keep-ids, --with-video and --recorded-eye require --bids");
    if (!table_name_.empty() && bids_options_.include_text)
      throw UsageError("--with-text requires --bids or --dataset");
    const analysis::TableDefinition* table = table_name_.empty() ? nullptr : &analysis::findTable(table_name_);
    if (pooled_) table = &analysis::kPooledTransitionTable;
    validateAnalysisArguments(table);
    const analysis::Analysis analysis = analysis_arguments_.makeAnalysis();
    if (table) {
      if (table->list_warnings) std::ranges::for_each(table->list_warnings(analysis), printMessage);
      return table->write(analysis, sink);
    }
    const bool is_bids = !bids_directory_.empty();
    const ExportRequest request{is_bids ? bids_directory_ : dataset_directory_,
                                is_bids ? ExportRequest::Format::Bids : ExportRequest::Format::Dataset, bids_options_};
    const ExportResult result =
        exportStudy(analysis.getStudy(), analysis.getSelection(), request, makeTerminalProgress("Exporting"));
    if (is_bids) result.pseudonyms.copyTo(sink);
    std::ranges::for_each(result.warnings, printMessage);
  }

 private:
  // Rejects the arguments that would have no effect. `table` is null for a dataset or BIDS.
  void validateAnalysisArguments(const analysis::TableDefinition* table) const {
    const analysis::AnalysisOptions options = analysis_arguments_.parseOptions();
    if (!table && !options.split_variables.empty()) throw UsageError("--by requires --table");
    if (!bids_directory_.empty() && analysis_arguments_.hasFilters())
      throw UsageError("--bids writes whole sessions, so it takes --subjects but not --where");
    const bool is_looks = table == &analysis::kLookTable || table == &analysis::kLookSummaryTable;
    if (options.time_course.aoi && !is_looks) throw UsageError("--aoi requires --table looks or looks-summary");
  }

  AnalysisArguments analysis_arguments_;
  std::string table_name_;
  bool pooled_ = false;
  Path dataset_directory_;
  Path bids_directory_;
  std::string recorded_eye_;
  BidsOptions bids_options_;
};

}  // namespace

std::unique_ptr<Command> makeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace gazewright::app
