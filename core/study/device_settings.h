#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// `Serial` is a box that holds a byte until it receives 0. The kinds after it are serial boxes with other protocols.
enum class MarkerOutputKind { Lsl, PupilCore, Serial, TriggerBox, TriggerBoxPlus, BioSemi, Cedrus, Bitsi };
inline constexpr EnumNames<MarkerOutputKind, 8> kMarkerOutputKinds{
    {"lsl", "pupil-core", "serial", "triggerbox", "triggerbox-plus", "biosemi", "cedrus", "bitsi"}};

// A destination of event markers, written as KIND or KIND:ARGUMENT.
struct MarkerOutputSpec {
  MarkerOutputKind kind = MarkerOutputKind::Lsl;
  std::string argument;  // A stream name, HOST:PORT or DEVICE[@BAUD]. Empty for the default, which a box does not have.

  [[nodiscard]] bool isSerial() const { return kind >= MarkerOutputKind::Serial; }
  [[nodiscard]] std::string formatSpec() const;
  friend bool operator==(const MarkerOutputSpec&, const MarkerOutputSpec&) = default;
};

// Parses a comma-separated list. An empty `text` and "none" are the empty list. Throws Error if an element is invalid.
[[nodiscard]] std::vector<MarkerOutputSpec> parseMarkerOutputs(std::string_view text);

// The [devices] section of study.toml: other makers' trackers, and the outputs of a run.
struct DeviceSettings {
  std::string lsl_channels;  // Comma-separated KEY=VALUE assignments, as in `import --map`; empty to infer them.
  std::string surface;       // The surface's name in Pupil Capture; empty if it has only one.
  // Whether our targets fit a correction, or calibrate a tracker that allows it. If false, it is only validated.
  bool calibrate = true;
  std::string markers;      // See parseMarkerOutputs.
  std::string gaze_outlet;  // The name of an LSL stream that publishes the gaze; empty for none.

  [[nodiscard]] bool hasOutputs() const { return !parseMarkerOutputs(markers).empty() || !gaze_outlet.empty(); }
  void validate() const;
  friend bool operator==(const DeviceSettings&, const DeviceSettings&) = default;
};

// The values of one run that replace those of the study.
struct DeviceOverrides {
  std::optional<std::string> lsl_channels;
  std::optional<std::string> surface;
  std::optional<bool> calibrate;
  std::optional<std::string> markers;
  std::optional<std::string> gaze_outlet;

  // Returns `saved` with the overrides. The saved outputs apply only if `is_live_eye_tracker`, so that a dry run needs
  // no device. Throws Error if the result is invalid.
  [[nodiscard]] DeviceSettings applyTo(DeviceSettings saved, bool is_live_eye_tracker) const;
};

}  // namespace gazewright::inline core
