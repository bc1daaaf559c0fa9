#pragma once

#include <optional>
#include <vector>

#include "core/base/random.h"
#include "core/geometry/screen.h"
#include "core/study/session.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright::experiment {

// A ground-truth fixation of the virtual subject.
struct GroundTruthFixation {
  Interval time;  // On the display clock.
  Point screen_px;
};

// Simulates an eye and head: main-sequence saccades, blinks, tremor, pupil size changes and head movement. The head
// is nearly still, as on a chin rest, until it is first asked to move. After that it wanders by 10 mm sideways, 5 mm
// vertically and 20 mm in depth. `time_ms` must not decrease between calls.
class EyeSimulator {
 public:
  EyeSimulator(const ScreenGeometry& screen, Random random);

  // Starts a saccade to `screen_px` at `time_ms`, and returns its end time.
  double startSaccade(Point screen_px, double time_ms);
  // While `is_requested`, the head moves quickly along all three axes.
  void setHeadMovement(bool is_requested, double time_ms);
  [[nodiscard]] tracker::EyePose computePose(double time_ms);

  [[nodiscard]] Point getTargetPx() const { return to_px_; }
  [[nodiscard]] const std::vector<GroundTruthFixation>& getFixations() const { return fixations_; }

 private:
  // Sets `head_mm` and `head_depth_mm`.
  [[nodiscard]] tracker::EyePose computeHeadPose(double time_ms) const;
  [[nodiscard]] double computeOpenness(double time_ms);

  ScreenGeometry screen_;
  Random random_;
  double phase_;  // Per-subject phase of the slow oscillations.
  double pupil_mm_;
  Point from_px_;
  Point to_px_;
  Interval saccade_;
  std::optional<Interval> blink_;
  std::optional<double> head_release_ms_;  // The start of the first requested head movement.
  std::optional<Interval> head_movement_;  // The latest requested head movement; ends at infinity while it lasts.
  std::vector<GroundTruthFixation> fixations_;
};

}  // namespace gazewright::experiment
