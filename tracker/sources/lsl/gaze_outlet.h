#pragma once

#include <array>
#include <string>

#include "core/gaze/pupil_unit.h"
#include "core/gaze/tracker_sample.h"
#include "tracker/sources/lsl/lsl_outlet.h"

namespace gazewright::tracker {

// Returns x, y and pupil size of the mean, the left and the right eye. Positions are fractions of the screen from its
// top left corner, and a lost value is NaN.
[[nodiscard]] std::array<double, 9> encodeGazeChannels(const TrackerSample& sample, Size screen_px);

// Publishes those channels over LSL, described in XDF's convention.
class GazeOutlet {
 public:
  GazeOutlet(const std::string& name, Size screen_px, PupilUnit pupil_unit);

  // The time of `sample` is on the monotonic clock.
  void publishSample(const TrackerSample& sample);

 private:
  LslOutlet outlet_;
  Size screen_px_;
};

}  // namespace gazewright::tracker
