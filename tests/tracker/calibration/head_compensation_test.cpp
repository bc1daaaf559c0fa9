#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/tracker/calibration/geometric_eye.h"
#include "tracker/calibration/calibration.h"

namespace gazewright::tracker {
namespace {

// Returns the mean error over random gaze positions, and head positions within plus or minus `head_range_mm`.
double measureMeanErrorDeg(Calibration& calibration, const GeometricEye& eye, const cv::Vec3d& head_range_mm,
                           double pupil_mm = 4) {
  constexpr int kSampleCount = 60;
  Random random(1);
  double error_deg = 0;
  for (int i = 0; i < kSampleCount; ++i) {
    const Point gaze_px{random.sampleUniform(260, 1660), random.sampleUniform(140, 940)};
    cv::Vec3d head_mm;
    for (int axis = 0; axis < 3; ++axis) head_mm[axis] = head_range_mm[axis] * random.sampleUniform(-1, 1);
    calibration.markDiscontinuity();
    const Point estimate_px = calibration.computeGaze({eye.computeFeatures(gaze_px, head_mm, pupil_mm)}).value();
    error_deg += eye.screen.computeAngleDeg(estimate_px, gaze_px) / kSampleCount;
  }
  return error_deg;
}

TEST(HeadCompensation, IsLearnedFromHeadMovementOnAnyRig) {
  for (const auto lamps : {GeometricEye::Lamps::OnCamera, GeometricEye::Lamps::OnScreen}) {
    for (const double camera_distance_mm : {120, 250, 650}) {
      const GeometricEye eye{.camera_distance_mm = camera_distance_mm, .lamps = lamps};
      Calibration calibration =
          Calibration::fromTargets(eye.makeTargetsWithHeadMovement(), RigGeometry::fromScreen(eye.screen)).value();
      EXPECT_THAT(calibration.formatSummary(), testing::HasSubstr("learned head compensation"));
      EXPECT_LT(measureMeanErrorDeg(calibration, eye, {10, 5, 20}), 0.3)
          << camera_distance_mm << " mm, lamps " << static_cast<int>(lamps);
    }
  }
}

TEST(HeadCompensation, FollowsFromDistancesWithoutHeadMovement) {
  const GeometricEye eye{.camera_distance_mm = 110};
  Calibration known = Calibration::fromTargets(eye.makeNineTargets(), {110, eye.screen.distance_mm}).value();
  Calibration unknown = Calibration::fromTargets(eye.makeNineTargets()).value();
  EXPECT_LT(measureMeanErrorDeg(known, eye, {10, 5, 0}), 0.4);
  EXPECT_GT(measureMeanErrorDeg(unknown, eye, {10, 5, 0}), 1);
}

TEST(HeadCompensation, IsLearnedFromDriftChecks) {
  const GeometricEye eye{.camera_distance_mm = 110};
  Calibration calibration = Calibration::fromTargets(eye.makeNineTargets()).value();
  const Point centre_px{960, 540};
  for (std::size_t i = 0; i < GazeMapping::kMaxDriftCheckCount + 5; ++i) {
    const Point head_mm = makeUnitVector(2.4 * static_cast<double>(i)) * 3;
    const FrameFeatures frame{eye.computeFeatures(centre_px, {head_mm.x, head_mm.y, 0})};
    calibration.addDriftCheck({centre_px, std::vector(18, frame), TargetKind::DriftCheck});
  }
  EXPECT_LT(measureMeanErrorDeg(calibration, eye, {10, 5, 0}), 0.3);
}

TEST(HeadCompensation, IgnoresDriftCheckThatMissedItsTarget) {
  const GeometricEye eye;
  Calibration calibration = Calibration::fromTargets(eye.makeTargetsWithHeadMovement()).value();
  const auto add_check = [&](Point gaze_px) {
    calibration.addDriftCheck(
        {{960, 540}, std::vector(18, FrameFeatures{eye.computeFeatures(gaze_px)}), TargetKind::DriftCheck});
  };
  add_check({960, 540});
  add_check({1200, 540});
  EXPECT_LT(measureMeanErrorDeg(calibration, eye, {}), 0.15);
}

TEST(HeadCompensation, LearnsPupilShiftWithSize) {
  const GeometricEye eye{.pupil_shift_per_mm = {0.04, -0.03}};  // 0.64 degrees per mm.
  Calibration calibration = Calibration::fromTargets(eye.makeTargetsWithHeadMovement()).value();
  EXPECT_GT(measureMeanErrorDeg(calibration, eye, {}, 5.5), 0.6);
  for (int i = 0; i < 12; ++i) {
    const FrameFeatures frame{eye.computeFeatures({960, 540}, {}, 3.4 + 0.6 * (i % 3))};
    calibration.addDriftCheck({{960, 540}, std::vector(18, frame), TargetKind::DriftCheck});
  }
  EXPECT_LT(measureMeanErrorDeg(calibration, eye, {}, 5.5), 0.3);
}

TEST(HeadCompensation, ReportsHeadPositionInSubjectsDirections) {
  const GeometricEye eye{.camera_distance_mm = 250};
  Calibration calibration =
      Calibration::fromTargets(eye.makeTargetsWithHeadMovement(), RigGeometry::fromScreen(eye.screen)).value();
  EXPECT_FALSE(calibration.computeHeadPosition());
  const auto measure_head = [&](const cv::Vec3d& head_mm) {
    calibration.markDiscontinuity();
    EXPECT_TRUE(calibration.computeGaze({eye.computeFeatures({700, 400}, head_mm)}));
    return calibration.computeHeadPosition().value();
  };
  EXPECT_LT(distance(measure_head({8, -4, 0}).lateral_mm, {8, -4}), 1);
  EXPECT_NEAR(measure_head({0, 0, -15}).depth_mm.value(), 15, 3);
  EXPECT_LT(measure_head({8, -4, 0}).expected_error_deg, 0.3);

  calibration = Calibration::fromTargets(eye.makeNineTargets(), RigGeometry::fromScreen(eye.screen)).value();
  EXPECT_GT(measure_head({8, -4, 0}).expected_error_deg, 1);
}

TEST(RigGeometry, RejectsImplausibleDistances) {
  EXPECT_ERROR(RigGeometry{.camera_distance_mm = 0.1}.validate(), "camera_distance_mm is 0.1");
  EXPECT_ERROR(RigGeometry{.screen_distance_mm = 60}.validate(), "distance_mm is 60");
}

}  // namespace
}  // namespace gazewright::tracker
