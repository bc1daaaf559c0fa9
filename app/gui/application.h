#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/contrasts/contrast_spec.h"
#include "analysis/evaluation/analysis.h"
#include "app/gui/rig_check/rig_report.h"
#include "experiment/runner/run.h"

// Entry points that create the QApplication. Those that open a window throw Error if no display is available.
namespace gazewright::app {

// Returns the exit status once the main window is closed. Opens `study_directory` unless it is empty.
int runMainWindow(const Path& study_directory);

// Runs one session full screen, without the main window.
experiment::RunResult runInWindow(experiment::RunRequest request);

struct RigCheckScreenOptions {
  std::string monitor_name;           // Empty for the default monitor.
  std::optional<double> distance_mm;  // Overrides that of the settings.
};

// Runs a rig check without the main window, and writes its page to `page_path`. Throws Error if it is aborted.
RigReport writeRigCheckPage(experiment::RigCheckRequest request, const RigCheckScreenOptions& options,
                            const Path& page_path);

void writeReportOffscreen(const analysis::Analysis& analysis, std::span<const analysis::ContrastSpec> extra_contrasts,
                          const Path& output_directory, const Progress& progress);

}  // namespace gazewright::app
