#include "core/study/device_settings.h"

#include <algorithm>
#include <ranges>

namespace gazewright::inline core {

std::string MarkerOutputSpec::formatSpec() const {
  return std::string(kMarkerOutputKinds[kind]) + (argument.empty() ? "" : ':' + argument);
}

std::vector<MarkerOutputSpec> parseMarkerOutputs(std::string_view text) {
  std::vector<MarkerOutputSpec> outputs;
  if (trimWhitespace(text).empty() || trimWhitespace(text) == "none") return outputs;
  for (const auto element : text | std::views::split(',')) {
    const std::string_view spec = trimWhitespace(std::string_view(element));
    const std::size_t colon_index = spec.find(':');
    MarkerOutputSpec output{kMarkerOutputKinds.parse(spec.substr(0, colon_index), "the kind of marker output")};
    if (colon_index != std::string_view::npos) output.argument = spec.substr(colon_index + 1);
    if (output.isSerial() && output.argument.empty()) {
      throw Error("the marker output \"{}\" needs a serial port, as in {}:/dev/ttyUSB0", spec,
                  kMarkerOutputKinds[output.kind]);
    }
    if (std::ranges::contains(outputs, output)) throw Error("the marker output \"{}\" is listed twice", spec);
    outputs.push_back(std::move(output));
  }
  return outputs;
}

void DeviceSettings::validate() const {
  prefixErrors("markers", [&] { return parseMarkerOutputs(markers); });
}

DeviceSettings DeviceOverrides::applyTo(DeviceSettings saved, bool is_live_eye_tracker) const {
  saved.lsl_channels = lsl_channels.value_or(saved.lsl_channels);
  saved.surface = surface.value_or(saved.surface);
  saved.calibrate = calibrate.value_or(saved.calibrate);
  saved.markers = markers.value_or(is_live_eye_tracker ? saved.markers : "");
  saved.gaze_outlet = gaze_outlet.value_or(is_live_eye_tracker ? saved.gaze_outlet : "");
  if (saved.gaze_outlet == "none") saved.gaze_outlet.clear();
  saved.validate();
  return saved;
}

}  // namespace gazewright::inline core
