#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>
#include <vector>

#include "tests/tracker/calibration/geometric_eye.h"
#include "tracker/calibration/binocular_detector.h"
#include "tracker/calibration/calibration.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright {
namespace {

void computeGazeSample(benchmark::State& state) {
  const tracker::GeometricEye eye;
  tracker::Calibration calibration = tracker::Calibration::fromTargets(eye.makeTargetsWithHeadMovement()).value();
  const FrameFeatures frame{eye.computeFeatures({700, 400})};
  for (auto _ : state) benchmark::DoNotOptimize(calibration.computeSample(0, frame));
}
BENCHMARK(computeGazeSample)->Unit(benchmark::kMicrosecond);

void refineAtDriftCheck(benchmark::State& state) {
  const tracker::GeometricEye eye;
  tracker::Calibration calibration = tracker::Calibration::fromTargets(eye.makeTargetsWithHeadMovement()).value();
  const tracker::TargetFrames check{
      {960, 540}, std::vector(18, FrameFeatures{eye.computeFeatures({960, 540})}), tracker::TargetKind::DriftCheck};
  for (auto _ : state) calibration.addDriftCheck(check);
}
BENCHMARK(refineAtDriftCheck)->Unit(benchmark::kMillisecond);

void trackTwoEyes(benchmark::State& state) {
  tracker::GreyImage frame;
  cv::hconcat(tracker::SimulatedEyeCamera(1).renderFrame({}), tracker::SimulatedEyeCamera(2).renderFrame({}), frame);
  tracker::BinocularDetector detector;
  for (auto _ : state) benchmark::DoNotOptimize(detector.detectFeatures(frame));
}
BENCHMARK(trackTwoEyes)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace gazewright
