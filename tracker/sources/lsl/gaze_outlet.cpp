#include "tracker/sources/lsl/gaze_outlet.h"

#include <array>
#include <limits>

namespace gazewright::tracker {
namespace {

XdfStream describeGazeOutlet(const std::string& name, PupilUnit pupil_unit) {
  const bool is_area = pupil_unit == PupilUnit::SquareMillimetres || pupil_unit == PupilUnit::EyeLinkArea;
  const std::string unit_name(pupil_unit == PupilUnit::CameraPixels ? "pixels" : kPupilUnits[pupil_unit]);
  XdfStream stream{.name = name, .type = "Gaze"};
  for (const std::string eye : {"both", "left", "right"}) {
    const std::string prefix = eye == "both" ? "" : eye + '_';
    stream.channels.append_range(
        std::array<XdfChannel, 3>{{{prefix + "x", eye, "ScreenX", "normalized"},
                                   {prefix + "y", eye, "ScreenY", "normalized"},
                                   {prefix + "pupil", eye, is_area ? "Area" : "Diameter", unit_name}}});
  }
  return stream;
}

}  // namespace

GazeOutlet::GazeOutlet(const std::string& name, Size screen_px, PupilUnit pupil_unit)
    : outlet_(describeGazeOutlet(name, pupil_unit)), screen_px_(screen_px) {}

void GazeOutlet::publishSample(const TrackerSample& sample) {
  outlet_.pushValues(encodeGazeChannels(sample, screen_px_), sample.time_ms);
}

std::array<double, 9> encodeGazeChannels(const TrackerSample& sample, Size screen_px) {
  constexpr double kLost = std::numeric_limits<double>::quiet_NaN();
  std::array<double, 9> values{};
  for (std::size_t index = 0; const Eye eye : {Eye::Mean, Eye::Left, Eye::Right}) {
    const EyeSample channel = sample.getEye(eye);
    const Point position_px = channel.position.value_or(Point{kLost, kLost});
    values[index++] = (position_px.x + 0.5) / screen_px.width;
    values[index++] = (position_px.y + 0.5) / screen_px.height;
    values[index++] = channel.pupil_size.value_or(kLost);
  }
  return values;
}

}  // namespace gazewright::tracker
