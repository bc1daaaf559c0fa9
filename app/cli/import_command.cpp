#include "app/cli/read_arguments.h"
#include "app/cli/terminal.h"
#include "core/io/import/import.h"

namespace gazewright::app {
namespace {

class ImportCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    PartialScreenGeometry& screen = options_.screen;
    return read_arguments_.appendReadArguments(
        {{"STUDY", &study_directory_, "Study directory, created if it does not exist", Argument::Required},
         {"PATH", &paths_, "Recordings, recording directories, BIDS datasets or plain dataset directories",
          Argument::Required},
         {"--px-per-degree", &options_.px_per_degree, "Scale of dataset images that have none in images.csv"},
         {"--width-px", &screen.width_px,
          "Screen geometry, if the recording does not specify it, or to correct an earlier import"},
         {"--height-px", &screen.height_px, ""},
         {"--width-mm", &screen.width_mm, ""},
         {"--height-mm", &screen.height_mm, ""},
         {"--distance-mm", &screen.distance_mm, "From the eye to the screen"},
         {"--subject", &options_.subject, "Subject id, overriding the one in the file"},
         makeEnumArgument("--eye", &options_.eye, kEyes, "The eye that is analysed by default, or the mean of both"),
         makeEnumArgument(
             "--fixations", &options_.fixation_source, kFixationSources,
             "Fixation source; available parses the samples if there are any, and otherwise uses the vendor's"),
         {"--images", &options_.image_directory, "Directory to search for the images by name"},
         makeEnumArgument("--place", &options_.placement_mode, kImagePlacementModes,
                          "Image placement on the screen, if the file does not specify it"),
         {"--without-images", &options_.allow_missing_images,
          "Continue without images and interest areas that cannot be found"}});
  }

  void runCommand(TableSink& /*sink*/) override {
    options_.read_options = read_arguments_.makeReadOptions();
    const ImportSummary summary =
        importIntoStudy(study_directory_, paths_, options_, makeTerminalProgress("Importing"));
    for (const std::string& report : summary.column_reports) printMessage(report);
    for (const std::string& warning : summary.warnings) printMessage(warning);
    printMessage(summary.formatMessage());
    if (summary.unscaled_image_count > 0)
      printMessage("to set the pixels per degree, import again with --px-per-degree");
  }

 private:
  Path study_directory_;
  std::vector<Path> paths_;
  ImportOptions options_;
  ReadArguments read_arguments_;
};

}  // namespace

std::unique_ptr<Command> makeImportCommand() { return std::make_unique<ImportCommand>(); }

}  // namespace gazewright::app
