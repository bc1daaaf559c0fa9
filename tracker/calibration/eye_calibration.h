#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tracker/calibration/gaze_mapping.h"
#include "tracker/calibration/glint_tracker.h"
#include "tracker/calibration/measurement_filter.h"
#include "tracker/calibration/target_frames.h"

namespace gazewright::tracker {

// Maps the features of the eye in one EyeSlot to screen coordinates. Calibration documents the functions that it
// shares.
class EyeCalibration {
 public:
  [[nodiscard]] static std::optional<EyeCalibration> fromTargets(std::span<const TargetFrames> targets, EyeSlot slot,
                                                                 const RigGeometry& rig);

  // Returns nullopt if `frame` has no pupil, shows another eye, lies far outside the calibrated range, or has a pupil
  // that the glints contradict or cannot verify. Pass every frame, in order.
  [[nodiscard]] std::optional<Point> computeGaze(const FrameFeatures& frame);
  void markDiscontinuity();
  void addDriftCheck(const TargetFrames& check);

  [[nodiscard]] std::optional<HeadPosition> computeHeadPosition() const;
  [[nodiscard]] std::string formatSummary() const;

  [[nodiscard]] EyeSlot getSlot() const { return slot_; }
  [[nodiscard]] const GazeMapping& getMapping() const { return mapping_; }
  // Returns the median position and size of the pupil during calibration.
  [[nodiscard]] const Ellipse& getCalibratedPupil() const { return calibrated_pupil_; }
  // Returns the indices of the fixation targets that are unusable or outliers.
  [[nodiscard]] const std::vector<std::size_t>& getRejectedTargetIndices() const { return rejected_indices_; }

 private:
  EyeCalibration(EyeSlot slot, std::optional<GlintTracker> glint_tracker, GazeMapping mapping);

  static std::optional<EyeCalibration> fitWithGlints(std::span<const TargetFrames> targets, EyeSlot slot,
                                                     const RigGeometry& rig, std::optional<GlintTracker> glint_tracker);
  [[nodiscard]] bool isCalibratedEye(const FrameFeatures& frame, const Ellipse& pupil) const;

  EyeSlot slot_;
  std::optional<GlintTracker> glint_tracker_;  // nullopt for a pupil-only calibration.
  GazeMapping mapping_;
  MeasurementFilter filter_;
  std::vector<std::size_t> rejected_indices_;
  bool has_head_movement_ = false;
  Ellipse calibrated_pupil_;
  double min_confidence_ = 0;
  std::optional<Ellipse> last_pupil_;
  std::optional<Point> last_verified_gaze_px_;         // From the last frame whose glints were detected.
  std::optional<EyeMeasurement> current_measurement_;  // nullopt if the last frame gave no gaze.
};

}  // namespace gazewright::tracker
