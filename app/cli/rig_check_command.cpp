#include <unistd.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/device_arguments.h"
#include "app/cli/terminal.h"
#include "app/gui/application.h"
#include "core/storage/study_files.h"

namespace gazewright::app {
namespace {

// Fails before the check instead of after it, which would lose the measurements.
void requireWritablePage(const Path& path) {
  Path ancestor = std::filesystem::absolute(path.empty() ? "." : path).parent_path();
  while (access(ancestor.c_str(), F_OK) != 0 && ancestor.has_relative_path()) ancestor = ancestor.parent_path();
  std::error_code ignored_error;
  if (!path.has_filename() || is_directory(path, ignored_error) || !is_directory(ancestor, ignored_error) ||
      access(ancestor.c_str(), W_OK) != 0)
    throw Error("--out is \"{}\", expected a writable file path", path.string());
}

class RigCheckCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    std::vector<Argument> arguments{
        {"--source", &request_.source, "As for run; mouse checks the monitor alone", Argument::Required},
        {"--out", &page_path_, "The HTML page to write"},
        {"--study", &study_directory_, "A study whose screen, camera and device settings apply"},
        {"--seconds", &request_.duration_s, "Duration of the measurement, from 1 to 600"},
        {"--monitor", &monitor_name_, "The subject's monitor, such as HDMI-1 (default: the last one)"},
        {"--distance-mm", &distance_mm_, "Distance from the eye to the screen (default: the study's)"},
        {"--no-calibration", &skips_calibration_, "For an artificial eye, or to measure only the timing"},
        {"--headless", &request_.is_headless, "Show nothing, and check the source alone"}};
    arguments.append_range(devices_.getSourceArguments());
    return arguments;
  }

  void runCommand(TableSink& sink) override {
    requireWritablePage(page_path_);
    if (!study_directory_.empty()) request_.settings = readSettings({study_directory_});
    request_.settings.devices = devices_.getOverrides().applyTo(request_.settings.devices, false);
    request_.should_calibrate = !skips_calibration_;
    const RigReport report = writeRigCheckPage(request_, {monitor_name_, distance_mm_}, page_path_);
    for (const std::string& warning : report.listWarnings()) printMessage(warning);
    printMessage(report.formatSummary() + " The page is " + page_path_.string() + ".");
    experiment::writeFindingTable(experiment::evaluateRig(report.measurements), sink);
  }

 private:
  experiment::RigCheckRequest request_;
  Path page_path_ = "rig-check.html";
  Path study_directory_;
  std::string monitor_name_;
  std::optional<double> distance_mm_;
  bool skips_calibration_ = false;
  DeviceArguments devices_;
};

}  // namespace

std::unique_ptr<Command> makeRigCheckCommand() { return std::make_unique<RigCheckCommand>(); }

}  // namespace gazewright::app
