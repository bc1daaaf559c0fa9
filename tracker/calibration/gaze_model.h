#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "tracker/calibration/eye_measurement.h"
#include "tracker/calibration/head_position.h"
#include "tracker/calibration/rig_geometry.h"
#include "tracker/calibration/spacing_model.h"
#include "tracker/calibration/target_frames.h"

namespace gazewright::tracker {

// The mean measurement during the fixation of a known target.
struct TargetObservation {
  MeasurementSummary summary;
  Point target_px;
  TargetKind kind = TargetKind::Fixation;
};

// The geometry that maps a measurement to the screen, as a function of its free parameters. See docs/tracker.md.
//
// The pupil offset is K times the lateral part of the eye's axis relative to the ray from the camera, where K is the
// distance from the centre of corneal curvature to the pupil (Guestrin and Eizenman 2006, IEEE TBME 53:1124). Unlike
// that paper, we know neither the camera nor the lamps, so the effects of head movement are expanded to first order.
class GazeModel {
 public:
  // Each parameter named X is followed by its Y.
  enum Parameter {
    // A polynomial from the normalised tangent plane to the normalised screen.
    OffsetX,
    OffsetY,
    Scale,
    Roll,
    Stretch,
    Shear,
    SquareOfXToX,
    SquareOfXToY,
    ProductToX,
    ProductToY,
    SquareOfYToX,
    SquareOfYToY,
    RadialDistortion,
    // The change of the pupil offset per pixel of head movement, K (1/C - 1/D), and its anisotropy.
    Parallax,
    ParallaxStretch,
    ParallaxShear,
    // The pupil offset scales with the glints' spacing to this power, and shifts if the lamps are far from the camera.
    DepthExponent,
    DepthShiftX,
    DepthShiftY,
    // The displacement of the pupil's centre per pixel of diameter.
    PupilShiftX,
    PupilShiftY,
    // The many observations at one target share its error. These offsets keep them from bending the polynomial.
    HeadMovementOffsetX,
    HeadMovementOffsetY,
    DriftOffsetX,
    DriftOffsetY,
    ParameterCount
  };
  using Parameters = std::array<double, ParameterCount>;

  struct Prior {
    Parameters mean{};
    Parameters sd{};
  };

  // `glint_count` is 0 for a pupil-only calibration. Returns nullopt if `fixations` has fewer than four elements, or
  // if its targets or pupil offsets are collinear.
  [[nodiscard]] static std::optional<GazeModel> fromFixations(std::span<const TargetObservation> fixations,
                                                              std::size_t glint_count, const RigGeometry& rig);

  [[nodiscard]] Prior makePrior() const;
  // Returns the gaze position in screen pixels during a target of `kind`.
  [[nodiscard]] Point predictGaze(const Parameters& parameters, const EyeMeasurement& measurement,
                                  TargetKind kind) const;
  // Returns whether `measurement` is within 2.2 times the extent of the calibration, which reaches well beyond the
  // screen.
  [[nodiscard]] bool isInRange(const Parameters& parameters, const EyeMeasurement& measurement) const;
  // Leaves `expected_error_deg` at 0. Returns nullopt for a pupil-only calibration.
  [[nodiscard]] std::optional<HeadPosition> computeHeadPosition(const Parameters& parameters,
                                                                const EyeMeasurement& measurement) const;

  // The RMS distances of the pupil offsets and of the targets from their means.
  [[nodiscard]] double getOffsetSpreadPx() const { return offset_spread_px_; }
  [[nodiscard]] double getTargetSpreadPx() const { return norm(target_sd_px_); }
  [[nodiscard]] double getScreenPxPerDegree() const { return getTargetSpreadPx() / toDegrees(tangent_spread_); }
  // Rotates and, if necessary, mirrors `image_vector` to the axes of the screen.
  [[nodiscard]] Point alignWithScreen(Point image_vector) const;

 private:
  GazeModel(SpacingModel spacing_model, const RigGeometry& rig) : spacing_model_(spacing_model), rig_(rig) {}

  void fitEyeRadius(std::span<const TargetObservation> fixations);
  void fitAlignment(std::span<const TargetObservation> fixations);
  [[nodiscard]] Point compensateHeadMovement(const Parameters& parameters, const EyeMeasurement& measurement) const;
  [[nodiscard]] Point projectToTangentPlane(Point pupil_offset) const;
  [[nodiscard]] Point normaliseOffset(Point pupil_offset) const;
  [[nodiscard]] double computeRangeRadius(Point normalised) const;

  SpacingModel spacing_model_;
  RigGeometry rig_;
  std::size_t glint_count_ = 0;
  EyeMeasurement reference_;  // The mean of the fixations.
  double offset_spread_px_ = 1;
  double eye_radius_px_ = 1;  // K in camera pixels.
  Point tangent_mean_;
  double tangent_spread_ = 1;
  Point rotation_{1, 0};
  bool is_mirrored_ = false;
  Point target_mean_px_;
  Point target_sd_px_;
  double max_range_radius_ = 0;
};

}  // namespace gazewright::tracker
