#pragma once

#include <optional>

#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

// Values of measureBrightness. The target leaves headroom for the glints, also in video range, whose white is 235.
inline constexpr double kTargetBrightness = 185;
inline constexpr double kMinGoodBrightness = 140;
inline constexpr double kMaxGoodBrightness = 220;

// Finds the exposure and gain that give kTargetBrightness, without a model of the camera's response. The settings form
// one sequence of increasing brightness, in which exposure rises to its maximum before gain, and so noise, rises. The
// search extrapolates along it until the target is bracketed, and then bisects. It restarts when the scene changes.
class ExposureSearch {
 public:
  // A control that is nullopt is not adjusted. The search starts from the value of `exposure`, at the minimum gain.
  ExposureSearch(const std::optional<ControlState>& exposure, const std::optional<ControlState>& gain);

  // `brightness` must be that of a frame that was captured with getExposure() and getGain().
  void addMeasurement(double brightness);

  [[nodiscard]] std::optional<int> getExposure() const;
  [[nodiscard]] std::optional<int> getGain() const;
  // Returns whether the target is reached, or no setting comes closer to it.
  [[nodiscard]] bool isSettled() const { return settled_brightness_.has_value(); }

 private:
  [[nodiscard]] int extrapolateIndex(double brightness) const;
  void resolveAdjacentBounds(double brightness);
  void settleAt(double brightness);

  std::optional<ControlState> exposure_;
  std::optional<ControlState> gain_;
  int exposure_step_count_;
  int last_index_;
  int index_ = 0;                    // The current setting in the sequence.
  std::optional<int> dark_index_;    // The highest setting that was too dark.
  std::optional<int> bright_index_;  // The lowest setting that was too bright.
  std::optional<int> rechecked_dark_index_;
  std::optional<double> settled_brightness_;
};

}  // namespace gazewright::tracker
