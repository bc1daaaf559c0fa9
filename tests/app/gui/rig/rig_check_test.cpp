#include <gmock/gmock.h>

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QRegularExpression>
#include <QScreen>
#include <QSlider>
#include <QTimer>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "app/gui/rig/camera_setup_panel.h"
#include "app/gui/rig_check/rig_check_dialog.h"
#include "app/gui/run/live_run.h"
#include "app/gui/run/operator_console.h"
#include "app/gui/widgets/theme.h"
#include "core/storage/session_file.h"
#include "experiment/runner/setup_routine.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/tracker/cameras/fake_camera.h"
#include "tracker/sources/camera_source.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;
using testing::Not;

std::unique_ptr<tracker::GazeSource> openFakeCameraSource(bool rejects_gain) {
  return tracker::openCameraSource(
      [rejects_gain] {
        auto camera = std::make_unique<tracker::FakeCamera>();
        if (rejects_gain) camera->rejected_controls = {tracker::CameraControl::Gain};
        return camera;
      },
      {});
}

SessionHeader makeCameraHeader() {
  SessionHeader header = makeSessionHeader("s1", 1, {SourceKind::Camera, "0"});
  header.settings.screen = ScreenGeometry{{1366, 768}};
  return header;
}

TEST(CameraSetupPanel, SetsManualExposureLocksAndShowsRefusal) {
  const auto source = openFakeCameraSource(true);
  const auto setup = source->getStatus().camera_setup;
  InputQueue input_queue;
  OperatorConsole console(makeCameraHeader(), input_queue);
  console.show();
  const auto wait_for_status = [&](const char* description, const auto& predicate) {
    waitUntil(description, [&] {
      const bool is_met = predicate(setup->getStatus());
      console.setStatus({.screen = {.show_eye = true}, .activity = "Set-up", .source = source->getStatus()});
      return is_met;
    });
  };
  wait_for_status("the exposure", [](const auto& status) {
    return status.phase == tracker::CameraSetupPhase::Settled && status.sharpness;
  });
  EXPECT_EQ(waitForWidget<QLabel>(console, "camera mode")->text(), "Camera: grey 320 x 240 at 120 Hz");
  EXPECT_TRUE(waitForWidget<QLabel>(console, "camera warning")->text().contains("refuses to set its gain"));
  EXPECT_GT(waitForWidget<QProgressBar>(console, "Focus meter")->value(), 400);
  saveScreenshot(console, "camera-setup");
  setDarkTheme(true);
  saveScreenshot(console, "camera-setup-dark");
  setDarkTheme(false);

  waitForWidget<QSlider>(console, "Exposure")->setValue(7);
  clickButton(console, "Lock");
  wait_for_status("the lock", [](const auto& status) { return status.phase == tracker::CameraSetupPhase::Locked; });
  EXPECT_FALSE(waitForWidget<QCheckBox>(console, "Automatic exposure")->isChecked());
  EXPECT_FALSE(waitForWidget<QSlider>(console, "Exposure")->isEnabled());
  EXPECT_EQ(setup->getStatus().values.exposure_ms, 0.7);
  EXPECT_EQ(source->getStatus().locked_camera, std::nullopt);

  setup->endSetup();
  wait_for_status("the end", [](const auto&) { return true; });
  EXPECT_EQ(waitForWidget<QLabel>(console, "camera mode")->text(),
            "Camera locked: grey 320 x 240 at 120 Hz, exposure 0.7 ms");
  EXPECT_FALSE(console.findChild<QSlider*>("Exposure")->isVisible());
}

TEST(CameraSetupPanel, FloatsAboveSingleMonitorUntilEnter) {
  std::optional<LockedCamera> locked_camera;
  bool was_panel_visible = false;
  QTimer timer;
  timer.callOnTimeout([&] {
    for (QWidget* panel : QApplication::topLevelWidgets()) {
      if (panel->objectName() != "camera setup" || !panel->isVisible() ||
          panel->findChild<QProgressBar*>("Focus meter")->value() <= 0 || std::exchange(was_panel_visible, true)) {
        continue;
      }
      saveScreenshot(*panel, "camera-setup-floating");
      QProcess::execute("xdotool", {"mousemove", "300", "300", "key", "Return"});
    }
  });
  timer.start(100);
  runOnMonitor(makeCameraHeader(), QGuiApplication::primaryScreen(),
               [&](experiment::Display& display, const experiment::RunObserver& observer) {
                 const auto source = openFakeCameraSource(false);
                 experiment::FrameLoop frame_loop(display, *source, observer);
                 EXPECT_THAT(experiment::runRigSetup(frame_loop, SourceKind::Camera, 128, true),
                             testing::Contains(HasSubstr("Onsets are not verified")));
                 EXPECT_EQ(frame_loop.getStatus().timing.window_system, WindowSystem::X11);
                 locked_camera = frame_loop.getStatus().source.locked_camera;
               });
  EXPECT_TRUE(was_panel_visible);
  EXPECT_NEAR(locked_camera.value().exposure_ms.value(), 4.4, 1.2);
}

TEST(RigCheckCommand, ReportsTrueResolutionAtFractionalScale) {
  const TemporaryDirectory directory;
  const ProgramResult result =
      Program({"rig-check", "--source", "mouse", "--seconds", "1", "--out", directory / "rig.html"},
              {"QT_SCALE_FACTOR=1.5"})
          .waitForExit();
  ASSERT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("window_system,x11"));
  EXPECT_THAT(result.err, HasSubstr("Onsets are not verified"));
  EXPECT_THAT(readBytes(directory / "rig.html"), HasSubstr("1366 × 768 px"));
  EXPECT_THAT(runProgram({"rig-check", "--source", "mouse", "--monitor", "absent"}).err,
              HasSubstr("expected one of: "));
}

TEST(RigCheckCommand, WritesSelfContainedPageForHeadlessSource) {
  const TemporaryDirectory directory;
  const CsvRows rows = runAndParseTable({"rig-check", "--source", "virtual", "--headless", "--no-calibration",
                                         "--seconds", "1", "--out", directory / "rig.html"});
  EXPECT_EQ(rows.at(0).at("measure"), "sample_rate_hz");
  EXPECT_NEAR(std::stod(rows.at(0).at("value")), 60, 0.1);
  const std::string page = readBytes(directory / "rig.html");
  EXPECT_THAT(page, HasSubstr("The gaze source is simulated"));
  EXPECT_THAT(page, HasSubstr("src=\"data:image/png"));
  EXPECT_FALSE(QString::fromStdString(page).contains(QRegularExpression(R"((src|href)="(?!data:|#))")));
  EXPECT_THAT(page, Not(HasSubstr(directory.getPath().string())));
  EXPECT_THAT(runProgram({"rig-check", "--source", "virtual", "--out", directory.getPath()}).err,
              HasSubstr("expected a writable file"));
}

TEST(RigCheckDialog, RunsCheckAndSavesPage) {
  const TemporaryDirectory directory;
  handleNextDialog([&](QWidget& dialog) {
    auto* source_box = waitForWidget<QComboBox>(dialog, "Source");
    source_box->setCurrentIndex(source_box->findData("virtual"));
    waitForWidget<QCheckBox>(dialog, "Calibrate first")->setChecked(false);
    waitForWidget<QDoubleSpinBox>(dialog, "Duration")->setValue(1);
    saveScreenshot(dialog, "rig-check-dialog");
    clickButton(dialog, "Start");
    handleNextDialog([&](QWidget& results) {
      saveScreenshot(results, "rig-check-results");
      setDarkTheme(true);
      saveScreenshot(results, "rig-check-results-dark");
      setDarkTheme(false);
      acceptNextFileDialog(QString::fromStdString(directory / "rig.html"));
      clickButton(results, "Save the page");
    });
  });
  showRigCheckDialog(nullptr, std::nullopt);
  EXPECT_THAT(readBytes(directory / "rig.html"), testing::AllOf(HasSubstr("Missed refreshes"), HasSubstr("Data loss")));
}

}  // namespace
}  // namespace gazewright::app
