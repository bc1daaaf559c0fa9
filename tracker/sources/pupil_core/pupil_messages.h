#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gaze/tracker_sample.h"

// The MessagePack payloads of Pupil Capture. Times are on its clock. Its eye 0 is the right eye.
namespace gazewright::tracker {

struct SurfaceGaze {
  double time_ms = 0;
  Eye eye = Eye::Mean;  // Mean if Capture mapped both eyes together.
  std::optional<Point>
      position;  // In fractions of the surface from its bottom left; nullopt below a confidence of 0.6.
};

struct PupilDatum {
  double time_ms = 0;
  Eye eye = Eye::Left;
  std::optional<double> diameter_px;  // nullopt below a confidence of 0.6.
};

// Parses the payload of a `surfaces.` topic, in time order. Skips what is malformed.
[[nodiscard]] std::vector<SurfaceGaze> parseSurfaceGaze(std::string_view payload);
// Parses the payload of a `pupil.` topic. Returns nullopt if it is malformed.
[[nodiscard]] std::optional<PupilDatum> parsePupilDatum(std::string_view payload);

// The payloads of the topics `notify.start_plugin` and `annotation`.
[[nodiscard]] std::string encodePluginStart(const std::string& plugin_name);
[[nodiscard]] std::string encodeAnnotation(const std::string& label, int code, double time_ms);

}  // namespace gazewright::tracker
