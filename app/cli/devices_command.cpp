#include <print>

#include "app/cli/command.h"
#include "tracker/cameras/devices.h"

namespace gazewright::app {
namespace {

class DevicesCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override { return {}; }

  void runCommand(TableSink& sink) override {
    const std::vector<tracker::CameraDevice> devices = tracker::listCameras();
    tracker::writeCameraTable(devices, sink);
    if (devices.empty()) std::println(stderr, "No camera is connected.");
  }
};

}  // namespace

std::unique_ptr<Command> makeDevicesCommand() { return std::make_unique<DevicesCommand>(); }

}  // namespace gazewright::app
