#include <iostream>

#include "app/cli/read_arguments.h"
#include "app/cli/terminal.h"
#include "core/io/readers/inspection.h"

namespace gazewright::app {
namespace {

class InspectCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return read_arguments_.appendReadArguments(
        {{"FILE", &file_, "A recording from another tracker", Argument::Required}});
  }

  void runCommand(TableSink& /*sink*/) override {
    const RecordingFile file =
        readRecordingFile(file_, read_arguments_.makeReadOptions(), {}, makeTerminalProgress("Reading"));
    if (!(std::cout << formatInspectionJson(file) << std::flush)) throw Error("cannot write to standard output");
  }

 private:
  Path file_;
  ReadArguments read_arguments_;
};

}  // namespace

std::unique_ptr<Command> makeInspectCommand() { return std::make_unique<InspectCommand>(); }

}  // namespace gazewright::app
