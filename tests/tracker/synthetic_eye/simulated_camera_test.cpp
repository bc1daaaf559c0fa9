#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "tracker/calibration/calibration.h"
#include "tracker/pupil/eye_detector.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright::tracker {
namespace {

constexpr double kScreenDistancePx = 2200;
constexpr double kScreenDistanceMm = 600;

Point toScreenPx(Point gaze_deg) {
  return Point{std::tan(toRadians(gaze_deg.x)), std::tan(toRadians(gaze_deg.y))} * kScreenDistancePx;
}

Point toGazeDeg(Point screen_px) {
  return {toDegrees(std::atan(screen_px.x / kScreenDistancePx)), toDegrees(std::atan(screen_px.y / kScreenDistancePx))};
}

// Calibrates on nine targets with a stationary head, then measures the fixation error with a 2 mm head offset.
double measureMeanDriftErrorDeg(std::uint64_t seed) {
  constexpr int kFixationCount = 12;
  constexpr int kFramesPerFixation = 6;
  SimulatedEyeCamera camera(seed);
  EyeDetector detector;
  Random random(seed);
  std::vector<TargetFrames> targets;
  for (const double y : {-10, 0, 10}) {
    for (const double x : {-17, 0, 17}) {
      targets.push_back({toScreenPx({x, y})});
      for (int i = 0; i < 2 * kFramesPerFixation; ++i)
        targets.back().frames.push_back({detector.detectFeatures(camera.renderFrame({{x, y}}))});
    }
  }
  Calibration calibration =
      Calibration::fromTargets(targets, {camera.getCameraDistanceMm(), kScreenDistanceMm}).value();
  double error_deg = 0;
  for (int fixation = 0; fixation < kFixationCount; ++fixation) {
    const EyePose pose{.gaze_deg = {random.sampleUniform(-17, 17), random.sampleUniform(-10, 10)},
                       .head_mm = makeUnitVector(0.5 * fixation) * 2,
                       .pupil_mm = random.sampleUniform(3.5, 4.5)};
    Point mean;
    calibration.markDiscontinuity();
    for (int i = 0; i < kFramesPerFixation; ++i)
      mean += calibration.computeGaze({detector.detectFeatures(camera.renderFrame(pose))}).value() / kFramesPerFixation;
    error_deg += distance(toGazeDeg(mean - pose.head_mm * (kScreenDistancePx / kScreenDistanceMm)), pose.gaze_deg) /
                 kFixationCount;
  }
  return error_deg;
}

TEST(SimulatedEyeCamera, GazeErrorStaysLowUnderHeadDrift) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) EXPECT_LT(measureMeanDriftErrorDeg(seed), 0.25) << "seed " << seed;
}

TEST(SimulatedEyeCamera, IsDeterministicPerSeedWithFreshNoisePerFrame) {
  SimulatedEyeCamera camera(7);
  const GreyImage first_frame = camera.renderFrame({});
  EXPECT_EQ(cv::norm(first_frame, SimulatedEyeCamera(7).renderFrame({}), cv::NORM_INF), 0);
  EXPECT_GT(cv::norm(first_frame, camera.renderFrame({}), cv::NORM_INF), 0);
}

TEST(SimulatedEyeCamera, MagnifiesNearerEye) {
  const SimulatedEyeCamera camera(7);
  const double distance_mm = camera.getCameraDistanceMm();
  EXPECT_NEAR(camera.projectPupil({.head_depth_mm = -20}).major / camera.projectPupil({}).major,
              distance_mm / (distance_mm - 20), 1e-4);
}

TEST(SimulatedEyeCamera, MirrorsHorizontalGaze) {
  const SimulatedEyeCamera camera(7);
  const Point displacement_px = camera.projectPupil({.gaze_deg = {10, 10}}).centre - camera.projectPupil({}).centre;
  EXPECT_LT(displacement_px.x, -10);
  EXPECT_GT(displacement_px.y, 10);
}

}  // namespace
}  // namespace gazewright::tracker
