#include "app/cli/device_arguments.h"

#include <optional>
#include <ranges>
#include <utility>

namespace gazewright::app {

std::vector<Argument> DeviceArguments::getSourceArguments() {
  return {{"--map", &channel_assignments_, "The channels of an LSL stream, such as x=1,y=2,position_unit=fraction"},
          {"--surface", &surface_, "The screen's surface in Pupil Capture, if there are several"}};
}

std::vector<Argument> DeviceArguments::getRunArguments() {
  std::vector<Argument> arguments = getSourceArguments();
  arguments.append_range(std::vector<Argument>{
      {"--validate-only", &is_validation_only_, "Use the calibration of another maker's tracker as it is"},
      {"--markers", &marker_outputs_,
       "Outputs for onsets and responses: none, lsl[:NAME], pupil-core[:HOST:PORT], or BOX:DEVICE[@BAUD], where BOX is "
       "one of " +
           joinText(kMarkerOutputKinds.names | std::views::drop(std::to_underlying(MarkerOutputKind::Serial)), ", ")},
      {"--publish-gaze", &gaze_outlet_, "Publish the gaze as an LSL stream with this name"}});
  return arguments;
}

DeviceOverrides DeviceArguments::getOverrides() const {
  const auto to_override = [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); };
  return {to_override(joinText(channel_assignments_, ",")), to_override(surface_),
          is_validation_only_ ? std::optional(false) : std::nullopt, to_override(joinText(marker_outputs_, ",")),
          to_override(gaze_outlet_)};
}

}  // namespace gazewright::app
