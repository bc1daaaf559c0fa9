#include "experiment/runner/rig_check/rig_check.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "experiment/display/headless_display.h"
#include "experiment/runner/rig_check/findings.h"
#include "experiment/runner/setup_routine.h"
#include "tests/support/files.h"
#include "tests/tracker/cameras/fake_camera.h"
#include "tracker/sources/camera_source.h"

namespace gazewright::experiment {
namespace {

using testing::HasSubstr;

RigFinding getFinding(const std::vector<RigFinding>& findings, std::string_view name) {
  return findings.at(std::ranges::find(findings, name, &RigFinding::name) - findings.begin());
}

double getFindingNumber(const std::vector<RigFinding>& findings, std::string_view name) {
  return std::get<double>(getFinding(findings, name).value.value);
}

TEST(EvaluateMonitor, SeparatesMissedRefreshesFromJitter) {
  MonitorMeasurements monitor{{10, true, true, WindowSystem::X11}, std::vector(96, 10.0)};
  monitor.frame_intervals_ms.insert(monitor.frame_intervals_ms.end(), {20, 20});
  const std::vector<RigFinding> findings = evaluateMonitor(monitor);
  EXPECT_DOUBLE_EQ(getFindingNumber(findings, "refresh_rate_hz"), 100);
  EXPECT_NEAR(getFindingNumber(findings, "missed_refresh_percent"), 2, 1e-9);
  EXPECT_EQ(getFinding(findings, "missed_refresh_percent").verdict, RigVerdict::Fail);
  EXPECT_EQ(getFindingNumber(findings, "frame_jitter_ms"), 0);
  EXPECT_EQ(getFinding(findings, "onset_method").verdict, RigVerdict::Pass);
  monitor.timing.window_system = WindowSystem::XWayland;
  EXPECT_THAT(getFinding(evaluateMonitor(monitor), "onset_method").advice, HasSubstr("not verified under XWayland"));
}

TEST(MeasureSource, RecoversSyntheticPrecisionLossAndJitter) {
  const ScreenGeometry screen;
  const Point centre_px{959.5, 539.5};
  const double px_per_degree = screen.getPxPerDegree();
  // 2 s at 200 Hz, with intervals of 6 and 4 ms. Gaze alternates between 0.45 and 0.55 degrees right of the target.
  std::vector<GazeSample> gaze(400);
  for (int index = 0; index < 400; ++index) {
    gaze[index] = {5.0 * index + index % 2, centre_px + Point{(0.45 + 0.1 * (index % 2)) * px_per_degree, 0}};
    if (index >= 100 && index < 140) gaze[index].position_px.reset();
    if (index == 300) gaze[index].position_px = Point{0, 0};
  }
  const SourceMeasurements source = measureSource({{0, 2000}, centre_px, gaze, {}, 20}, screen);
  EXPECT_NEAR(source.rms_s2s_deg.value(), 0.1, 1e-3);
  EXPECT_NEAR(source.sd_deg.value(), 0.05, 1e-3);
  EXPECT_NEAR(source.accuracy_deg.value(), 0.5, 0.051);
  EXPECT_NEAR(source.data_loss, 0.1, 0.005);
  EXPECT_NEAR(source.rate_hz, 190, 0.2);
  const std::vector<RigFinding> findings = evaluateSource(source);
  EXPECT_NEAR(getFindingNumber(findings, "sample_jitter_ms"), 1, 0.01);
  EXPECT_DOUBLE_EQ(getFindingNumber(findings, "dropped_percent"), 5);
}

TEST(MeasureSource, UsesPupilWithoutCalibration) {
  std::vector<GazeSample> gaze(100);
  std::vector<FrameFeatures> frames(100);
  for (int index = 0; index < 100; ++index) {
    gaze[index].time_ms = 10.0 * index;
    if (index < 75) frames[index].first.pupil = Ellipse{Point{0.3, 0.4} * (index % 2), 30, 30};
  }
  const SourceMeasurements source = measureSource({{0, 1000}, {}, gaze, frames}, {});
  EXPECT_NEAR(source.pupil_rms_s2s_px.value(), 0.5, 1e-6);
  EXPECT_NEAR(source.data_loss, 0.25, 0.011);
  EXPECT_EQ(source.rms_s2s_deg, std::nullopt);
}

TEST(MeasureSource, FailsSilentSource) {
  const std::vector<RigFinding> findings = evaluateSource(measureSource({{0, 1000}}, {}));
  EXPECT_THAT(getFinding(findings, "sample_rate_hz").advice, HasSubstr("no samples"));
  EXPECT_EQ(getFindingNumber(findings, "data_loss_percent"), 100);
}

TEST(RigCheck, CalibratesAndMeasuresVirtualSubject) {
  RigCheckRequest request{.source = "virtual", .duration_s = 2, .is_headless = true};
  request.settings.screen.emplace();
  request.settings.protocol.head_movement_ms = 0;
  const RigMeasurements measurements = RigCheck(request).executeHeadless().value();
  EXPECT_FALSE(measurements.monitor);
  EXPECT_NEAR(measurements.source.value().rate_hz, 60, 0.1);
  EXPECT_LT(measurements.source->accuracy_deg.value(), 1);
  request.duration_s = 601;
  EXPECT_ERROR(RigCheck(request).getHeader(), "seconds is 601, but must be from 1 to 600");
}

TEST(RunRigSetup, SetsAndLocksExposureWithoutOperator) {
  const auto source = tracker::openCameraSource(
      [] {
        auto camera = std::make_unique<tracker::FakeCamera>();
        camera->illumination = 4;
        camera->controls.at(tracker::CameraControl::Gain).value = 1;
        camera->rejected_controls = {tracker::CameraControl::Gain};
        return camera;
      },
      {});
  PacedDisplay display;
  FrameLoop frame_loop(display, *source, {});
  EXPECT_THAT(runRigSetup(frame_loop, SourceKind::Camera, 128, false),
              testing::Contains(HasSubstr("refuses to set its gain")));
  const LockedCamera locked = frame_loop.getStatus().source.locked_camera.value();
  EXPECT_EQ(locked.rate_hz, 120);
  EXPECT_NEAR(locked.exposure_ms.value(), 1.1, 0.3);  // A quarter of the 4 ms that show the scene unchanged.
}

}  // namespace
}  // namespace gazewright::experiment
