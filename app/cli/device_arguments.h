#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"
#include "core/study/device_settings.h"

namespace gazewright::app {

// The options that override the [devices] section of study.toml.
class DeviceArguments {
 public:
  // --map and --surface.
  [[nodiscard]] std::vector<Argument> getSourceArguments();
  // Those, and --validate-only, --markers and --publish-gaze.
  [[nodiscard]] std::vector<Argument> getRunArguments();
  [[nodiscard]] DeviceOverrides getOverrides() const;

 private:
  std::vector<std::string> channel_assignments_;
  std::string surface_;
  bool is_validation_only_ = false;
  std::vector<std::string> marker_outputs_;
  std::string gaze_outlet_;
};

}  // namespace gazewright::app
