#include "app/cli/commands.h"

namespace gazewright::app {

// Each factory is defined in its command's file.
std::unique_ptr<Command> makeNewCommand();
std::unique_ptr<Command> makeDemoCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeInspectCommand();
std::unique_ptr<Command> makeImportCommand();
std::unique_ptr<Command> makePredictCommand();
std::unique_ptr<Command> makeFitCommand();
std::unique_ptr<Command> makeClassesCommand();
std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeContrastCommand();
std::unique_ptr<Command> makeExportCommand();
std::unique_ptr<Command> makeMatrixCommand();
std::unique_ptr<Command> makeReportCommand();
std::unique_ptr<Command> makeExcludeCommand();
std::unique_ptr<Command> makeShiftCommand();
std::unique_ptr<Command> makeRecalibrateCommand();
std::unique_ptr<Command> makeForgetCommand();
std::unique_ptr<Command> makeMergeCommand();
std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeRigCheckCommand();
std::unique_ptr<Command> makeStreamsCommand();
std::unique_ptr<Command> makeMarkersCommand();
std::unique_ptr<Command> makePupilCommand();
std::unique_ptr<Command> makeGazeCommand();
std::unique_ptr<Command> makeEventsCommand();

std::vector<CommandEntry> getAllCommands() {
  return {
      {"new", "Creates a study from a template", makeNewCommand},
      {"demo", "Creates the demo study, and prints its MPD and Sp tables", makeDemoCommand},
      {"run", "Runs a subject", makeRunCommand},
      {"inspect", "Summarises a recording from another tracker", makeInspectCommand},
      {"import", "Adds recordings or dataset directories to a study", makeImportCommand},
      {"predict", "Runs a model on a study or on images", makePredictCommand},
      {"fit", "Fits a model to a study", makeFitCommand},
      {"classes", "Prints the classes of a study's images, or sets them from a table", makeClassesCommand},
      {"compare", "Compares the scanpaths on each image", makeCompareCommand},
      {"contrast", "Tests differences between conditions", makeContrastCommand},
      {"export", "Prints one of a study's tables", makeExportCommand},
      {"matrix", "Prints transitions or similarities as a square matrix", makeMatrixCommand},
      {"report", "Writes a study's report, with its figures and tables", makeReportCommand},
      {"exclude", "Excludes trials from results, manually or by rule", makeExcludeCommand},
      {"shift", "Corrects the drift of trials", makeShiftCommand},
      {"recalibrate", "Recalibrates a recording from its raw features", makeRecalibrateCommand},
      {"forget", "Deletes a subject who withdraws", makeForgetCommand},
      {"merge", "Adds another copy's sessions, corrections and withdrawals to a study", makeMergeCommand},
      {"devices", "Lists the cameras and their modes", makeDevicesCommand},
      {"rig-check", "Measures the monitor and a gaze source, and writes a page", makeRigCheckCommand},
      {"streams", "Lists the LSL streams on the network, or previews one", makeStreamsCommand},
      {"markers", "Sends test markers to a trigger box, LSL or Pupil Capture", makeMarkersCommand},
      {"pupil", "Detects the pupil in videos or images", makePupilCommand},
      {"gaze", "Calibrates from a table, then maps videos or images to the screen", makeGazeCommand},
      {"events", "Parses gaze samples into fixations, saccades and blinks", makeEventsCommand},
  };
}

}  // namespace gazewright::app
