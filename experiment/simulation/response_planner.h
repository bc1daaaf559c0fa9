#pragma once

#include <optional>

#include "core/base/random.h"
#include "experiment/display/input_event.h"
#include "experiment/display/prepared_screen.h"
#include "experiment/simulation/simulated_effects.h"

namespace gazewright::experiment {

// What the virtual subject will do on one screen. Times are on the display's clock, and positions in screen pixels.
struct ScreenPlan {
  std::optional<InputEvent> response;
  bool is_correct = true;
  std::optional<Point> target_px;  // Inside the target AOI, if the screen has one.
  Interval target_visit;           // Its only fixation on the target.
};

// Samples the virtual subject's responses and target fixations from distributions whose means include known effects.
class ResponsePlanner {
 public:
  static constexpr double kBaseAccuracy = 0.8;

  ResponsePlanner(const ScreenGeometry& geometry, Random random, SimulatedEffects effects);

  [[nodiscard]] bool hasEffects() const { return !effects_.empty(); }
  [[nodiscard]] ScreenPlan planScreen(const PreparedScreen& screen, double onset_ms);
  // Returns the factor by which the pupil's diameter changes in `trial`.
  [[nodiscard]] double computePupilScale(const Trial& trial) const;

 private:
  [[nodiscard]] double sampleResponseTimeMs(const PreparedScreen& screen);
  [[nodiscard]] std::optional<InputEvent> chooseKey(const ResolvedScreen& spec, bool is_correct);
  [[nodiscard]] std::optional<InputEvent> chooseMouseInput(const PreparedScreen& screen, bool is_correct) const;

  ScreenGeometry geometry_;
  Random random_;
  SimulatedEffects effects_;
  double speed_factor_;      // Per subject; scales the base times, but not the effects.
  bool was_correct_ = true;  // The last scored response, which determines confidence.
};

// Returns the screen position of a point inside `aoi`: its centroid, unless that is outside, as in a ring.
[[nodiscard]] Point findPointInAoi(const Aoi& aoi, const Placement& placement);

}  // namespace gazewright::experiment
