#include <benchmark/benchmark.h>

#include <opencv2/imgproc.hpp>

#include "tracker/calibration/calibration.h"
#include "tracker/pupil/eye_detector.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright {
namespace {

tracker::EyePose makeCircularGazePose(int frame_index) {
  return {.gaze_deg = makeUnitVector(frame_index * std::numbers::pi / 32) * 10};
}

// The argument is the frame width in pixels.
void detectPupil(benchmark::State& state, bool reset_each_frame) {
  tracker::SimulatedEyeCamera camera(1);
  const int width = static_cast<int>(state.range());
  std::vector<tracker::GreyImage> frames(64);
  for (int i = 0; i < std::ssize(frames); ++i) {
    cv::resize(camera.renderFrame(makeCircularGazePose(i)), frames[i], {width, width * 3 / 4});
  }
  tracker::EyeDetector detector;
  std::size_t next_index = 0;
  for (auto _ : state) {
    if (reset_each_frame) detector.reset();
    benchmark::DoNotOptimize(detector.detectFeatures(frames[next_index++ % frames.size()]));
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK_CAPTURE(detectPupil, stills, true)->Arg(320)->Arg(640)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(detectPupil, tracking, false)->Arg(320)->Arg(640)->Unit(benchmark::kMicrosecond);

void renderEye(benchmark::State& state) {
  tracker::SimulatedEyeCamera camera(1);
  int next_index = 0;
  for (auto _ : state) benchmark::DoNotOptimize(camera.renderFrame(makeCircularGazePose(next_index++)));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(renderEye)->Unit(benchmark::kMicrosecond);

void fitCalibration(benchmark::State& state) {
  tracker::SimulatedEyeCamera camera(1);
  tracker::EyeDetector detector;
  std::vector<tracker::TargetFrames> targets;
  for (const double y : {-10, 0, 10}) {
    for (const double x : {-17, 0, 17}) {
      targets.push_back({Point{x, y} * 40});
      for (int i = 0; i < 60; ++i)
        targets.back().frames.push_back({detector.detectFeatures(camera.renderFrame({{x, y}}))});
    }
  }
  for (auto _ : state) benchmark::DoNotOptimize(tracker::Calibration::fromTargets(targets));
}
BENCHMARK(fitCalibration)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
