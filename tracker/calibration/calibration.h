#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/tracker_sample.h"
#include "tracker/calibration/binocular_combiner.h"
#include "tracker/calibration/eye_calibration.h"

namespace gazewright::tracker {

// Maps the features of one subject's one or two eyes to screen coordinates.
class Calibration {
 public:
  // Calibrates each eye that is usable at four or more non-collinear fixation targets, and returns nullopt if there is
  // none. Throws Error above kMaxCalibrationTargets.
  [[nodiscard]] static std::optional<Calibration> fromTargets(std::span<const TargetFrames> targets,
                                                              const RigGeometry& rig = {});

  // Sets the channel Eye::Mean, and with two calibrated eyes also Eye::Left and Eye::Right. A position is lost where
  // the evidence is poor. Pass every frame in order, since the eyes and their glints are tracked.
  [[nodiscard]] TrackerSample computeSample(double time_ms, const FrameFeatures& frame);
  [[nodiscard]] std::optional<Point> computeGaze(const FrameFeatures& frame) {
    return computeSample(0, frame)[Eye::Mean].position;
  }
  // Declares that the next frame is not the successor of the previous one.
  void markDiscontinuity();
  // Refits the mapping with the fixation of `check` as further evidence.
  void addDriftCheck(const TargetFrames& check);

  // Returns the head position in the latest frame, or nullopt if it gave no gaze or the calibration uses no glints.
  [[nodiscard]] std::optional<HeadPosition> computeHeadPosition() const;
  // Returns one line with each eye's features, error and the 1-based numbers of its rejected targets.
  [[nodiscard]] std::string formatSummary() const;
  // Returns the one calibrated eye, or the subject's left and right eyes in that order.
  [[nodiscard]] std::span<const EyeCalibration> getEyes() const { return eyes_; }
  [[nodiscard]] bool isBinocular() const { return eyes_.size() == 2; }

 private:
  explicit Calibration(std::vector<EyeCalibration> eyes);

  std::vector<EyeCalibration> eyes_;
  BinocularCombiner<Point> position_combiner_;
  BinocularCombiner<double> pupil_size_combiner_;
};

// Returns the sample for `frame`. If `calibration` is nullopt, it has a pupil size and no position.
[[nodiscard]] TrackerSample makeTrackerSample(double time_ms, const FrameFeatures& frame,
                                              std::optional<Calibration>& calibration);

}  // namespace gazewright::tracker
