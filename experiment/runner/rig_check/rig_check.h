#pragma once

#include <optional>
#include <string>

#include "core/study/session.h"
#include "experiment/runner/frame_loop.h"
#include "experiment/runner/rig_check/measurements.h"

namespace gazewright::experiment {

struct RigCheckRequest {
  std::string source;      // The value of --source.
  StudySettings settings;  // `screen` must be set. The camera, the devices and the calibration are as in a run.
  double duration_s = 10;
  bool should_calibrate = true;  // False for an artificial eye, or for no eye at all.
  bool is_headless = false;
};

// Sets up and calibrates a source as a run does, and then measures it and the display during a central fixation. It
// stores no samples.
class RigCheck {
 public:
  // Throws Error if `request` is invalid.
  explicit RigCheck(RigCheckRequest request);

  [[nodiscard]] const SessionHeader& getHeader() const { return record_.header; }

  // Both block until the check ends, and return nullopt if the operator aborts it. Call exactly one of them, once.
  [[nodiscard]] std::optional<RigMeasurements> executeOnDisplay(Display& display, const RunObserver& observer = {});
  [[nodiscard]] std::optional<RigMeasurements> executeHeadless(const RunObserver& observer = {});

 private:
  void calibrateSource(FrameLoop& frame_loop, RigMeasurements& measurements);
  void measureFixation(FrameLoop& frame_loop, RigMeasurements& measurements) const;

  RigCheckRequest request_;
  SessionRecord record_;
  bool is_interactive_ = false;
};

}  // namespace gazewright::experiment
