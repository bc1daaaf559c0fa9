#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "core/gaze/eye.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright::inline core {

struct EyeSample {
  std::optional<Point> position;  // nullopt if the eye is lost or not recorded.
  std::optional<double> pupil_size;

  friend bool operator==(const EyeSample&, const EyeSample&) = default;
};

// All channels of a tracker at one time. In a session, positions are in screen pixels and pupil sizes in the session's
// PupilUnit. The channel Eye::Mean is the tracker's combined signal, or an unspecified eye.
struct TrackerSample {
  double time_ms = 0;
  std::array<EyeSample, 3> eyes;

  [[nodiscard]] static TrackerSample fromGaze(const GazeSample& gaze, Eye channel = Eye::Mean) {
    TrackerSample sample{gaze.time_ms};
    sample[channel] = {gaze.position_px, gaze.pupil_px};
    return sample;
  }

  [[nodiscard]] EyeSample& operator[](Eye eye) { return eyes[static_cast<std::size_t>(eye)]; }
  [[nodiscard]] const EyeSample& operator[](Eye eye) const { return eyes[static_cast<std::size_t>(eye)]; }
  // For Eye::Mean, returns the combined signal if present, or else the mean of the valid eyes. That jumps when one eye
  // is lost, so a time series must come from `selectGaze`.
  [[nodiscard]] EyeSample getEye(Eye eye) const;

  friend bool operator==(const TrackerSample&, const TrackerSample&) = default;
};

// Indexed by Eye: whether any sample has a value in that channel.
using ChannelSet = std::array<bool, 3>;

}  // namespace gazewright::inline core
