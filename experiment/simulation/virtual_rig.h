#pragma once

#include "core/study/study.h"
#include "experiment/simulation/virtual_subject.h"
#include "tracker/sources/eye_tracker.h"

namespace gazewright::experiment {

// Connects a virtual subject to a display and a simulated camera. As a Display it passes each frame to the subject and
// adds the subject's presses. As a GazeSource it renders the eye and runs the real tracker on the frames.
class VirtualRig final : public Display, public tracker::GazeSource {
 public:
  VirtualRig(Display& display, const ScreenGeometry& screen, double rate_hz, Random random,
             SimulatedEffects effects = {});

  [[nodiscard]] DisplayTiming startPresentation() override { return display_->startPresentation(); }
  void preloadScreens(std::span<const ScreenContent> screens) override { display_->preloadScreens(screens); }
  double waitUntil(double time_ms) override { return display_->waitUntil(time_ms); }
  void setInputListener(const InputListener& listener) override { display_->setInputListener(listener); }
  double presentFrame(const ScreenContent& screen) override;
  [[nodiscard]] std::vector<InputEvent> takeInput() override;
  [[nodiscard]] std::optional<std::string> getFault() const override { return display_->getFault(); }

  [[nodiscard]] SetupRequirement getSetupRequirement() const override { return SetupRequirement::Calibration; }
  [[nodiscard]] std::vector<tracker::SourceSample> readSamples(double now_ms) override;
  [[nodiscard]] tracker::SourceStatus getStatus() const override { return tracker_.getStatus(); }
  std::optional<std::string> fitCalibration(std::span<const tracker::TargetFrames> targets) override {
    return tracker_.fitCalibration(targets);
  }
  [[nodiscard]] tracker::EyeTracker* getEyeTracker() override { return &tracker_; }

  [[nodiscard]] const std::vector<GroundTruthFixation>& getGroundTruthFixations() const {
    return subject_.getFixations();
  }

 private:
  Display* display_;
  double camera_period_ms_;
  VirtualSubject subject_;
  tracker::SimulatedEyeCamera camera_;
  tracker::EyeTracker tracker_;
  double now_ms_ = 0;
  std::optional<double> next_frame_ms_;
};

// Returns the mean angle between each parsed fixation on scene A, or on any image of a design without one, and the
// `ground_truth` position at its midpoint. `clock_offset_ms` is the session clock minus the display clock.
[[nodiscard]] std::optional<double> computeFixationErrorDeg(const Session& session,
                                                            std::span<const GroundTruthFixation> ground_truth,
                                                            double clock_offset_ms);

}  // namespace gazewright::experiment
