#pragma once

#include <optional>
#include <string>

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// Live trackers come first, starting with cameras.
enum class SourceKind { Camera, Usb, OpenGaze, Lsl, PupilCore, Video, Mouse, Virtual, Import };
inline constexpr EnumNames<SourceKind, 9> kSourceKinds{
    {"camera", "usb", "opengaze", "lsl", "pupil-core", "video", "mouse", "virtual", "import"}};

// The origin of a session's gaze, written as KIND or KIND:ARGUMENT.
struct SessionSource {
  SourceKind kind = SourceKind::Camera;
  // A device, address or file. For Import, the recording's format, or nullopt for a scanpath dataset.
  std::optional<std::string> argument;

  [[nodiscard]] std::string formatSpec() const;
  // If false, the gaze of a run is not a person's response to the screen, and is marked as simulated.
  [[nodiscard]] bool isLiveEyeTracker() const { return kind < SourceKind::Video; }
  // Returns whether the gaze comes from another maker's tracker.
  [[nodiscard]] bool isExternalTracker() const { return isLiveEyeTracker() && kind > SourceKind::Usb; }
  // Returns whether a run cannot be faster than real time.
  [[nodiscard]] bool isRealTime() const { return isLiveEyeTracker() || kind == SourceKind::Mouse; }
  friend bool operator==(const SessionSource&, const SessionSource&) = default;
};

// Throws an Error that lists the valid kinds if that of `spec` is unknown.
[[nodiscard]] SessionSource parseSessionSource(std::string_view spec);
// Like parseSessionSource, but accepts only the kinds from which a run can record.
[[nodiscard]] SessionSource parseGazeSource(std::string_view spec);

}  // namespace gazewright::inline core
