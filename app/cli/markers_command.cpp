#include <set>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "tracker/markers/test_markers.h"

namespace gazewright::app {
namespace {

class MarkersCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"OUTPUTS", &outputs_, "As in `run --markers`, such as serial:/dev/ttyUSB0", Argument::Required},
            {"--codes", &codes_, "Codes from 1 to 255 (default: 1, 2, 4 and so on, one for each line)"},
            {"--interval-ms", &options_.interval_ms, "Time between markers"}};
  }

  void runCommand(TableSink& sink) override {
    if (!codes_.empty()) options_.codes.assign_range(codes_);
    tracker::sendTestMarkers(parseMarkerOutputs(joinText(outputs_, ",")), options_, sink,
                             makeTerminalProgress("Sending markers"));
  }

 private:
  std::vector<std::string> outputs_;
  std::set<int> codes_;
  tracker::TestMarkerOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeMarkersCommand() { return std::make_unique<MarkersCommand>(); }

}  // namespace gazewright::app
