#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/storage/subject_deletion.h"

namespace gazewright::app {
namespace {

class ForgetCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY", &study_directory_, "Study directory", Argument::Required},
            {"--subject", &subject_, "The subject who withdraws; this cannot be undone", Argument::Required}};
  }

  void runCommand(TableSink& /*sink*/) override {
    printMessage(deleteSubjectData({study_directory_}, subject_).formatSummary());
  }

 private:
  Path study_directory_;
  std::string subject_;
};

}  // namespace

std::unique_ptr<Command> makeForgetCommand() { return std::make_unique<ForgetCommand>(); }

}  // namespace gazewright::app
