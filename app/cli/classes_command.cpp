#include "analysis/tables/image_classes.h"
#include "app/cli/analysis_arguments.h"

namespace gazewright::app {
namespace {

class ClassesCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY", &study_directory_, "Study directory", Argument::Required},
            {"--from", &class_table_path_, "A table with the columns image and class; an empty class means none"}};
  }

  void runCommand(TableSink& sink) override {
    const auto study = openStudy(study_directory_);
    analysis::writeClassTable(
        analysis::assignClasses(*study, class_table_path_.empty()
                                            ? analysis::ImageClasses()
                                            : analysis::readClassTable(*study, class_table_path_)),
        sink);
  }

 private:
  Path study_directory_;
  Path class_table_path_;
};

}  // namespace

std::unique_ptr<Command> makeClassesCommand() { return std::make_unique<ClassesCommand>(); }

}  // namespace gazewright::app
