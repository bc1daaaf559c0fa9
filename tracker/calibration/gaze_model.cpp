#include "tracker/calibration/gaze_model.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

namespace gazewright::tracker {
namespace {

constexpr double kCorneaToPupilMm = 4.5;
constexpr double kPriorCameraDistanceMm = 200;
constexpr double kMaxExtrapolation = 2.2;
constexpr double kFixedParameterSd = 1e-6;

struct PointSpread {
  Point mean;
  Point sd;
  bool is_collinear = true;
};

PointSpread computeSpread(std::span<const TargetObservation> observations, auto get_point) {
  const auto count = static_cast<double>(observations.size());
  Point mean;
  for (const TargetObservation& observation : observations) mean += get_point(observation) / count;
  double xx = 0, xy = 0, yy = 0;
  for (const TargetObservation& observation : observations) {
    const Point offset = get_point(observation) - mean;
    xx += offset.x * offset.x / count;
    xy += offset.x * offset.y / count;
    yy += offset.y * offset.y / count;
  }
  return {mean, {std::sqrt(xx), std::sqrt(yy)}, !(xx * yy - xy * xy > 1e-3 * square(xx + yy) + 1e-12)};
}

Point getParameterPair(const GazeModel::Parameters& parameters, GazeModel::Parameter x_parameter) {
  return {parameters[x_parameter], parameters[x_parameter + 1]};
}

// Multiplies `point` by the symmetric, trace-free matrix [stretch shear; shear -stretch].
Point applyAnisotropy(Point point, Point stretch_and_shear) {
  return rotatePoint({point.x, -point.y}, stretch_and_shear);
}

}  // namespace

std::optional<GazeModel> GazeModel::fromFixations(std::span<const TargetObservation> fixations, std::size_t glint_count,
                                                  const RigGeometry& rig) {
  if (fixations.size() < 4) return std::nullopt;
  const PointSpread offsets =
      computeSpread(fixations, [](const TargetObservation& fixation) { return fixation.summary.mean.pupil_offset; });
  const PointSpread targets =
      computeSpread(fixations, [](const TargetObservation& fixation) { return fixation.target_px; });
  if (offsets.is_collinear || targets.is_collinear) return std::nullopt;

  const std::vector<EyeMeasurement> measurements(
      std::from_range,
      fixations | std::views::transform([](const TargetObservation& fixation) { return fixation.summary.mean; }));
  GazeModel model(SpacingModel(measurements, offsets.mean, norm(offsets.sd)), rig);
  model.glint_count_ = glint_count;
  model.reference_.pupil_offset = offsets.mean;
  for (const EyeMeasurement& measurement : measurements) {
    model.reference_.glint_centre += measurement.glint_centre / static_cast<double>(measurements.size());
    model.reference_.pupil_diameter += measurement.pupil_diameter / static_cast<double>(measurements.size());
  }
  model.offset_spread_px_ = norm(offsets.sd);
  model.target_mean_px_ = targets.mean;
  model.target_sd_px_ = targets.sd;
  model.fitEyeRadius(fixations);
  model.fitAlignment(fixations);
  return model;
}

// The radius only sets the curvature of the mapping and the scale of the head position, so an estimate suffices. It
// follows from the targets' angles if they are known, and otherwise from a typical pupil of 3.5 mm.
void GazeModel::fitEyeRadius(std::span<const TargetObservation> fixations) {
  if (rig_.screen_px_per_mm) {
    const double tangent = getTargetSpreadPx() / (*rig_.screen_px_per_mm * rig_.screen_distance_mm);
    eye_radius_px_ = offset_spread_px_ / std::sin(std::atan(tangent));
  } else {
    eye_radius_px_ = reference_.pupil_diameter * kCorneaToPupilMm / 3.5 / (glint_count_ ? 1 : 1 - kGlintMotionRatio);
  }
  constexpr double kMaxSine = 0.7;
  const Point origin = glint_count_ ? Point() : reference_.pupil_offset;
  for (const TargetObservation& fixation : fixations)
    eye_radius_px_ = std::max(eye_radius_px_, distance(fixation.summary.mean.pupil_offset, origin) / kMaxSine);
}

// Solves the orthogonal Procrustes problem, so that the parameters are small corrections to the identity.
void GazeModel::fitAlignment(std::span<const TargetObservation> fixations) {
  const auto get_tangent = [&](const TargetObservation& fixation) {
    return projectToTangentPlane(fixation.summary.mean.pupil_offset);
  };
  const PointSpread tangents = computeSpread(fixations, get_tangent);
  tangent_mean_ = tangents.mean;
  tangent_spread_ = norm(tangents.sd);
  Point direct;
  Point mirrored;
  for (const TargetObservation& fixation : fixations) {
    direct += rotatePointInverse(fixation.target_px - target_mean_px_, get_tangent(fixation) - tangent_mean_);
    mirrored += rotatePoint(fixation.target_px - target_mean_px_, get_tangent(fixation) - tangent_mean_);
  }
  is_mirrored_ = norm(mirrored) > norm(direct);
  const Point rotation = is_mirrored_ ? mirrored : direct;
  rotation_ = makeUnitVector(std::atan2(rotation.y, rotation.x));
  for (const TargetObservation& fixation : fixations) {
    max_range_radius_ = std::max(
        max_range_radius_, kMaxExtrapolation * computeRangeRadius(normaliseOffset(fixation.summary.mean.pupil_offset)));
  }
}

GazeModel::Prior GazeModel::makePrior() const {
  Prior prior;
  prior.sd.fill(kFixedParameterSd);
  const auto set_sd = [&](Parameter first, Parameter last, double sd) {
    std::fill(prior.sd.begin() + first, prior.sd.begin() + last + 1, sd);
  };
  prior.mean[Scale] = 1;
  set_sd(OffsetX, Roll, 1);
  set_sd(Stretch, Shear, 0.1);  // Recorded eyes have a stretch of up to 0.16.
  set_sd(SquareOfXToX, SquareOfYToY, 0.05);
  set_sd(RadialDistortion, RadialDistortion, 0.01);
  set_sd(PupilShiftX, PupilShiftY, 0.025);
  set_sd(HeadMovementOffsetX, HeadMovementOffsetY, 0.02);
  set_sd(DriftOffsetX, DriftOffsetY, 0.05);
  if (glint_count_ >= 1) {
    prior.mean[Parallax] =
        kCorneaToPupilMm * (1 / rig_.camera_distance_mm.value_or(kPriorCameraDistanceMm) - 1 / rig_.screen_distance_mm);
    // Without a distance, two standard deviations cover cameras from 70 mm to infinity.
    prior.sd[Parallax] = rig_.camera_distance_mm ? 0.001 + 0.08 * kCorneaToPupilMm / *rig_.camera_distance_mm : 0.02;
    set_sd(ParallaxStretch, ParallaxShear, 0.002);
  }
  if (glint_count_ >= 2) {
    // The exponent is (1 + C/D) / 2 for lamps on the camera, and 1 for lamps on the screen.
    prior.mean[DepthExponent] = 0.78;
    prior.sd[DepthExponent] = 0.2;
    set_sd(DepthShiftX, DepthShiftY, 0.04);
  }
  return prior;
}

Point GazeModel::alignWithScreen(Point image_vector) const {
  return rotatePoint({image_vector.x, is_mirrored_ ? -image_vector.y : image_vector.y}, rotation_);
}

// Returns the pupil offset that the same gaze position would give with the head and pupil as in the calibration.
Point GazeModel::compensateHeadMovement(const Parameters& parameters, const EyeMeasurement& measurement) const {
  const double depth_cue = spacing_model_.computeDepthCue(measurement);
  const Point head_px = measurement.getRotationCentre() - reference_.getRotationCentre();
  return measurement.pupil_offset * std::exp(-parameters[DepthExponent] * depth_cue) -
         getParameterPair(parameters, DepthShiftX) * (depth_cue * eye_radius_px_) - head_px * parameters[Parallax] -
         applyAnisotropy(head_px, getParameterPair(parameters, ParallaxStretch)) -
         getParameterPair(parameters, PupilShiftX) * (measurement.pupil_diameter - reference_.pupil_diameter);
}

// Lifts `pupil_offset` to the unit sphere, rotates the mean direction of gaze onto the axis, and projects centrally.
Point GazeModel::projectToTangentPlane(Point pupil_offset) const {
  const Point origin = glint_count_ ? Point() : reference_.pupil_offset;
  const Point mean = (reference_.pupil_offset - origin) / eye_radius_px_;
  const Point axis = (pupil_offset - origin) / eye_radius_px_;
  const double mean_cosine = std::sqrt(1 - squaredNorm(mean));
  const double cosine = std::sqrt(std::max(0.1, 1 - squaredNorm(axis)));
  const double product = dot(axis, mean);
  return (axis - mean * (cosine + product / (1 + mean_cosine))) / std::max(0.1, product + cosine * mean_cosine);
}

Point GazeModel::normaliseOffset(Point pupil_offset) const {
  return alignWithScreen((projectToTangentPlane(pupil_offset) - tangent_mean_) / tangent_spread_);
}

double GazeModel::computeRangeRadius(Point normalised) const {
  return norm({normalised.x / target_sd_px_.x, normalised.y / target_sd_px_.y});
}

Point GazeModel::predictGaze(const Parameters& parameters, const EyeMeasurement& measurement, TargetKind kind) const {
  const auto get_pair = [&](Parameter x_parameter) { return getParameterPair(parameters, x_parameter); };
  const Point point = normaliseOffset(compensateHeadMovement(parameters, measurement));
  Point gaze = get_pair(OffsetX) + rotatePoint(point, get_pair(Scale)) + applyAnisotropy(point, get_pair(Stretch)) +
               get_pair(SquareOfXToX) * square(point.x) + get_pair(ProductToX) * (point.x * point.y) +
               get_pair(SquareOfYToX) * square(point.y) + point * (parameters[RadialDistortion] * squaredNorm(point));
  if (kind == TargetKind::HeadMovement) gaze += get_pair(HeadMovementOffsetX);
  if (kind == TargetKind::DriftCheck) gaze += get_pair(DriftOffsetX);
  return target_mean_px_ + gaze * getTargetSpreadPx();
}

bool GazeModel::isInRange(const Parameters& parameters, const EyeMeasurement& measurement) const {
  return computeRangeRadius(normaliseOffset(compensateHeadMovement(parameters, measurement))) <= max_range_radius_;
}

std::optional<HeadPosition> GazeModel::computeHeadPosition(const Parameters& parameters,
                                                           const EyeMeasurement& measurement) const {
  if (glint_count_ == 0) return std::nullopt;
  const double camera_distance_mm =
      1 / (std::max(0.0, parameters[Parallax]) / kCorneaToPupilMm + 1 / rig_.screen_distance_mm);
  const double distance_ratio = std::exp(-parameters[DepthExponent] * spacing_model_.computeDepthCue(measurement) /
                                         (1 + camera_distance_mm / rig_.screen_distance_mm));
  const Point head_px = measurement.getRotationCentre() - reference_.getRotationCentre();
  return HeadPosition{alignWithScreen(head_px) * (distance_ratio * kCorneaToPupilMm / eye_radius_px_),
                      glint_count_ >= 2 ? std::optional(camera_distance_mm * (distance_ratio - 1)) : std::nullopt};
}

}  // namespace gazewright::tracker
