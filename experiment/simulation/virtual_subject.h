#pragma once

#include <optional>
#include <vector>

#include "experiment/display/display.h"
#include "experiment/simulation/eye_simulator.h"
#include "experiment/simulation/response_planner.h"

namespace gazewright::experiment {

// A simulated subject. It fixates targets. On an image it moves between objects, preferring near ones, its preferred
// colours and unvisited ones. In a preset task without effects, it presses when the fixated pixels of scene B differ
// from those of scene A; otherwise it follows a ResponsePlanner. This behaviour is independent of every model that it
// could be compared with.
class VirtualSubject {
 public:
  VirtualSubject(const ScreenGeometry& screen, Random random, SimulatedEffects effects = {});

  void observeScreen(const ScreenContent& screen, double time_ms);
  // Advances the simulation to `time_ms`.
  [[nodiscard]] tracker::EyePose computePose(double time_ms);
  // Removes and returns the pending press or key, if it is due at `time_ms`.
  [[nodiscard]] std::optional<InputEvent> takePress(double time_ms);

  [[nodiscard]] const std::vector<GroundTruthFixation>& getFixations() const { return eye_.getFixations(); }

 private:
  struct GazeTarget {
    Point centre_px;  // In screen coordinates.
    double radius_px = 0;
    double weight = 1;
    int visit_count = 0;
  };

  void startScreen(double time_ms);
  void startNextSaccade();
  void fixateGazeRegion(const PreparedScreen& screen, double now_ms);
  void exploreImage(double now_ms);
  [[nodiscard]] bool isNearPlannedTarget(Point position_px) const;
  [[nodiscard]] double sampleFixationMs();
  void findGazeTargets(const PreparedImage& image);
  [[nodiscard]] GazeTarget& sampleGazeTarget();
  [[nodiscard]] bool detectsChange(const GazeTarget& target);
  [[nodiscard]] Point addGaussianNoise(Point aim_px, double sd_px);

  ScreenGeometry geometry_;
  Random preference_random_;  // Only forked, so that each colour's weight is constant.
  Random random_;
  EyeSimulator eye_;
  double dwell_ms_;
  ScreenContent screen_;  // The latest content other than the mask.
  bool is_locating_ = false;
  std::optional<double> next_saccade_ms_;
  std::vector<GazeTarget> targets_;
  std::optional<PreparedImage> scene_a_;
  std::vector<Point> scene_a_fixations_px_;
  std::optional<Point> change_px_;
  std::optional<InputEvent> press_;
  ResponsePlanner planner_;
  std::optional<ScreenPlan> plan_;  // For the current screen, unless the subject compares pixels.
  bool is_target_visit_due_ = false;
  double pupil_scale_ = 1;
  double final_pupil_scale_ = 1;  // The value that `pupil_scale_` approaches.
  double pose_time_ms_ = 0;
};

}  // namespace gazewright::experiment
