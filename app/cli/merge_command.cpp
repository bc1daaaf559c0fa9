#include <algorithm>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/storage/study_merge.h"

namespace gazewright::app {
namespace {

class MergeCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY", &study_directory_, "Study directory", Argument::Required},
            {"OTHER", &other_directory_, "Another copy of the study, which is not changed", Argument::Required}};
  }

  void runCommand(TableSink& /*sink*/) override {
    const MergeSummary summary = mergeStudies({study_directory_}, {other_directory_}, makeTerminalProgress("Merging"));
    std::ranges::for_each(summary.warnings, printMessage);
    printMessage(summary.formatSummary());
  }

 private:
  Path study_directory_;
  Path other_directory_;
};

}  // namespace

std::unique_ptr<Command> makeMergeCommand() { return std::make_unique<MergeCommand>(); }

}  // namespace gazewright::app
