#include "tracker/cameras/camera_tuner.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/tracker/cameras/fake_camera.h"
#include "tracker/cameras/image_measures.h"

namespace gazewright::tracker {
namespace {

using testing::HasSubstr;

// Returns the number of measurements after which `search` settled, or 100 if it did not.
int runExposureSearch(ExposureSearch& search, const auto& compute_brightness) {
  int count = 0;
  do {
    search.addMeasurement(compute_brightness(search));
  } while (++count < 100 && !search.isSettled());
  return count;
}

TEST(ExposureSearch, ReachesTargetForUnknownResponseCurves) {
  Random random(1);
  for (int iteration = 0; iteration < 500; ++iteration) {
    const double gamma = random.sampleUniform(1, 2.4);
    const double gain_stops = random.sampleUniform(2, 9);
    const double required_exposure = std::exp2(random.sampleUniform(3.5, 7 + gain_stops));
    const auto compute_brightness = [&](const ExposureSearch& search) {
      const double exposure = *search.getExposure() * std::exp2(gain_stops * *search.getGain() / 255);
      return std::min(255.0, std::round(kTargetBrightness * std::pow(exposure / required_exposure, 1 / gamma)));
    };
    ExposureSearch search(ControlState{static_cast<int>(random.sampleIndex(500)), 1, 150}, ControlState{0, 0, 255});
    ASSERT_LE(runExposureSearch(search, compute_brightness), 20) << iteration;
    EXPECT_NEAR(compute_brightness(search), kTargetBrightness, 15) << iteration;
    EXPECT_TRUE(search.getGain() == 0 || search.getExposure() == 150) << iteration;
  }
}

TEST(ExposureSearch, SettlesOnDarkerSideOfCoarseSteps) {
  const auto compute_brightness = [](const ExposureSearch& search) { return *search.getExposure() < 64 ? 120 : 240; };
  ExposureSearch search(ControlState{150, 1, 150}, std::nullopt);
  EXPECT_LE(runExposureSearch(search, compute_brightness), 15);
  EXPECT_EQ(search.getExposure(), 63);
}

TEST(ExposureSearch, DiscardsBoundFromBeforeSceneChange) {
  ExposureSearch search(ControlState{40, 1, 150}, std::nullopt);
  search.addMeasurement(255);
  const auto compute_brightness = [](const ExposureSearch& current) { return 1.85 * *current.getExposure(); };
  EXPECT_LE(runExposureSearch(search, compute_brightness), 15);
  EXPECT_NEAR(*search.getExposure(), 100, 8);
}

TEST(MeasureBrightness, IgnoresGlintsAndBackground) {
  GreyImage image(400, 400, uchar{250});
  image({140, 170, 120, 60}) = 100;
  image({195, 195, 10, 10}) = 255;
  EXPECT_EQ(measureBrightness(image, Ellipse{{200, 200}, 20, 20}), 100);
  EXPECT_EQ(measureBrightness(image, std::nullopt), 250);
  EXPECT_EQ(measureBrightness(image, Ellipse{{-900, 0}, 20, 20}), 250);
}

TEST(MeasureSharpness, MatchesGaussianEdgeAtAnyBrightness) {
  const Ellipse pupil{{60, 60}, 60, 60};
  for (const double sigma_px : {1.5, 2.0, 3.0}) {
    const auto compute_rise = [&](double half_length_px) {
      return std::erf(half_length_px / sigma_px / std::numbers::sqrt2);
    };
    for (const int contrast : {100, 200}) {
      GreyImage image(121, 121);
      image.forEach([&](uchar& level, const int* index) {
        level = cv::saturate_cast<uchar>(
            20 + contrast * (1 + compute_rise(std::hypot(index[0] - 60, index[1] - 60) - 30)) / 2);
      });
      EXPECT_NEAR(measureSharpness(image, pupil).value(), compute_rise(1) / compute_rise(6), 0.025) << sigma_px;
    }
  }
  EXPECT_FALSE(measureSharpness(GreyImage(121, 121, uchar{80}), pupil));
}

struct CameraTunerTest : testing::Test {
  FakeCamera camera;
  std::optional<CameraTuner> tuner;
  CameraSetupRequest request;
  double time_ms = 1000;

  // A frame reaches the tuner 25 ms after the controls that it shows were read.
  const CameraSetupStatus& runFor(double duration_ms) {
    if (!tuner) tuner.emplace(camera, FakeCamera::kMode);
    for (const double end_ms = time_ms + duration_ms; time_ms < end_ms;) {
      time_ms += 25;
      tuner->processFrame({time_ms - 25, time_ms, camera.renderImage(), camera.eye.projectPupil({})}, request);
    }
    return tuner->getStatus();
  }

  const CameraSetupStatus& lockCamera() {
    request.should_lock = true;
    EXPECT_EQ(runFor(6100).phase, CameraSetupPhase::Locked);
    return tuner->getStatus();
  }
};

TEST_F(CameraTunerTest, FollowsImageUntilLockedAndRestoresAutomaticModes) {
  camera.illumination = 0;
  EXPECT_THAT(runFor(3000).advice, HasSubstr("too dark"));
  camera.illumination = 2;
  const CameraSetupStatus status = lockCamera();
  EXPECT_NEAR(measureBrightness(camera.renderImage(), camera.eye.projectPupil({})), kTargetBrightness, 16);
  EXPECT_EQ(status.values.gain, 0);
  EXPECT_EQ(status.values.exposure_ms, camera.getValue(CameraControl::Exposure) / 10.0);
  EXPECT_EQ(status.values.warning + status.advice, "");
  EXPECT_GT(status.sharpness.value(), 0.4);
  EXPECT_EQ(camera.getValue(CameraControl::VariableRate), 0);

  camera.illumination = 0.5;
  EXPECT_EQ(runFor(2000).values, status.values);
  EXPECT_EQ(camera.getValue(CameraControl::Exposure), status.values.exposure);
  tuner.reset();
  EXPECT_EQ(camera.getValue(CameraControl::AutoExposure), 1);
  EXPECT_EQ(camera.getValue(CameraControl::VariableRate), 1);
}

TEST_F(CameraTunerTest, RaisesGainOnlyOnceExposureFillsFrame) {
  camera.illumination = 0.15;
  const CameraSetupStatus status = lockCamera();
  EXPECT_EQ(status.values.exposure_ms, 7.5);  // 90% of 1000 / 120.
  EXPECT_NEAR(status.brightness, kTargetBrightness, 16);
}

TEST_F(CameraTunerTest, AdjustsGainAroundManualExposureAndResumesAfterUnlock) {
  request.exposure = 10;
  const CameraSetupStatus status = lockCamera();
  EXPECT_EQ(status.values.exposure, 10);
  EXPECT_NEAR(status.brightness, kTargetBrightness, 16);
  request = {.exposure = 12, .gain = 3};
  EXPECT_EQ(runFor(1000).phase, CameraSetupPhase::Settled);
  EXPECT_EQ(camera.getValue(CameraControl::Exposure), 12);
  EXPECT_EQ(camera.getValue(CameraControl::Gain), 3);
}

TEST_F(CameraTunerTest, UsesRawExposureOfPs3Eye) {
  camera.controls = {{CameraControl::AutoExposure, {1}},
                     {CameraControl::AutoGain, {1}},
                     {CameraControl::RawExposure, {120, 0, 255}},
                     {CameraControl::Gain, {20, 0, 63}}};
  const CameraSetupStatus status = lockCamera();
  EXPECT_NEAR(status.brightness, kTargetBrightness, 16);
  EXPECT_EQ(status.values.exposure, camera.getValue(CameraControl::RawExposure));
  EXPECT_EQ(status.values.exposure_ms, std::nullopt);
  EXPECT_EQ(camera.getValue(CameraControl::AutoGain), 0);
  EXPECT_ERROR(tuner->convertSettings({.exposure_ms = 2}), "does not support setting exposure_ms");
}

TEST_F(CameraTunerTest, ReportsRejectedManualMode) {
  camera.rejected_controls = {CameraControl::AutoExposure};
  const LockedCamera values = lockCamera().values;
  EXPECT_THAT(values.warning, HasSubstr("refuses to switch off its automatic exposure"));
  EXPECT_EQ(values.exposure, std::nullopt);
}

TEST_F(CameraTunerTest, ReportsRejectedGain) {
  camera.rejected_controls = {CameraControl::Gain};
  const CameraSetupStatus status = lockCamera();
  EXPECT_EQ(status.values.warning, "The camera refuses to set its gain to 0, and remains at 32.");
  EXPECT_NEAR(status.brightness, kTargetBrightness, 16);
}

TEST_F(CameraTunerTest, DetectsAcknowledgedButIgnoredExposure) {
  camera.ignores_exposure = true;
  const LockedCamera values = lockCamera().values;
  EXPECT_THAT(values.warning, HasSubstr("ignores the exposure"));
  EXPECT_EQ(values.exposure_ms, std::nullopt);
}

TEST_F(CameraTunerTest, LeavesAutofocusOnUntilLock) {
  camera.controls[CameraControl::AutoFocus] = {1};
  camera.controls[CameraControl::Focus] = {0, 0, 250, 5};
  runFor(1000);
  EXPECT_EQ(camera.getValue(CameraControl::AutoFocus), 1);
  camera.controls[CameraControl::Focus].value = 85;
  EXPECT_EQ(lockCamera().values.focus, 85);
  EXPECT_EQ(camera.getValue(CameraControl::AutoFocus), 0);
}

TEST_F(CameraTunerTest, LocksAfterTimeoutWithoutValidFrames) {
  tuner.emplace(camera, FakeCamera::kMode);
  tuner->processFrame({0, 0}, {.should_lock = true});
  EXPECT_EQ(tuner->getStatus().phase, CameraSetupPhase::Adjusting);
  tuner->processFrame({6000, 6000}, {.should_lock = true});
  EXPECT_EQ(tuner->getStatus().phase, CameraSetupPhase::Locked);
}

TEST_F(CameraTunerTest, RestoresLockOnReconnectedCamera) {
  const CameraSetupStatus status = lockCamera();
  FakeCamera reconnected;
  CameraTuner restored(reconnected, FakeCamera::kMode);
  restored.restoreLock(status);
  EXPECT_EQ(reconnected.getValue(CameraControl::Exposure), status.values.exposure);
  FakeCamera faulty;
  faulty.rejected_controls = {CameraControl::Exposure};
  EXPECT_ERROR(CameraTuner(faulty, FakeCamera::kMode).restoreLock(status), "cannot lock the camera's exposure");
}

}  // namespace
}  // namespace gazewright::tracker
