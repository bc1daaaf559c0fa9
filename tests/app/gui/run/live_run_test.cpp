#include <gmock/gmock.h>

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QScreen>
#include <QTimer>

#include "app/gui/main_window.h"
#include "app/gui/run/gaze_source_selector.h"
#include "app/gui/run/run_dialog.h"
#include "app/gui/widgets/table_view.h"
#include "core/storage/session_file.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/subjects.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

const QRect desktop_rect(0, 0, 1366, 768);

// Simulates a subject in a short study. It reads only the X server's pixels, and moves and clicks the X pointer.
class MouseSubject {
 public:
  explicit MouseSubject(QRect monitor) : monitor_(monitor) {
    QObject::connect(&timer_, &QTimer::timeout, [this] { sendMouseInput(); });
    timer_.start(350);
  }

 private:
  [[nodiscard]] QRect findColourBounds(const QImage& screen_image, QColor colour) const {
    QRect bounds;
    for (int y = 0; y < screen_image.height(); y += 2) {
      for (int x = monitor_.left(); x <= monitor_.right(); x += 2) {
        if (screen_image.pixel(x, y) == colour.rgb()) bounds |= QRect(x, y, 1, 1);
      }
    }
    return bounds;
  }

  void sendMouseInput() {
    if (QApplication::activeModalWidget() != nullptr) return;
    const QImage screen_image =
        QGuiApplication::primaryScreen()->grabWindow(0, 0, 0, desktop_rect.width(), desktop_rect.height()).toImage();
    const QRect changed_rect = findColourBounds(screen_image, Qt::green);
    const QRect red_rect = findColourBounds(screen_image, Qt::red);
    QPoint pointer_position = monitor_.center();
    if (!red_rect.isEmpty())
      pointer_position = {red_rect.left() + red_rect.width() * (1 + 4 * (fixation_count_++ % 3)) / 10,
                          red_rect.center().y()};
    if (!changed_rect.isEmpty()) change_position_ = changed_rect.center();
    // The mask hides the change. The second click on it covers a first one that was ignored as a double click.
    const bool is_locating = change_position_ && changed_rect.isEmpty() && mask_click_count_++ < 2;
    pointer_position = change_position_.value_or(pointer_position);
    QStringList arguments{"mousemove", QString::number(pointer_position.x()), QString::number(pointer_position.y())};
    // Only the changed object, the mask and the instruction screen require a click.
    if (!changed_rect.isEmpty() || is_locating || fixation_count_ == 0) {
      arguments << "click" << "1";
    }
    QProcess::execute("xdotool", arguments);
  }

  QTimer timer_;
  QRect monitor_;
  int fixation_count_ = 0;
  std::optional<QPoint> change_position_;
  int mask_click_count_ = 0;
};

class LiveRunTest : public testing::Test {
 protected:
  static ShortStudyOptions makeLongTimeoutOptions() {
    ShortStudyOptions options{.trial_count = 1};
    options.settings.protocol.memorize_ms = 3000;
    options.settings.protocol.search_ms = 60000;
    return options;
  }

  void runFromCommandLine(QRect monitor, const QStringList& environment) const {
    Program program({"run", study.root, "--subject", "s1", "--source", "mouse"}, environment);
    const MouseSubject subject(monitor);
    waitUntil("the run", [&] { return !program.isRunning(); });
    const ProgramResult result = program.waitForExit();
    EXPECT_EQ(result.exit_code, 0) << result.err;
  }

  void expectHitRecorded(Size expected_screen_px) const {
    const SessionRecord record = loadStudy(study.root).sessions.at(0).record;
    EXPECT_TRUE(record.header.simulated);
    EXPECT_EQ(record.header.settings.screen->size_px, expected_screen_px);
    const TrialRecord& trial = record.trials.at(0);
    EXPECT_EQ(trial.status, TrialStatus::Complete);
    EXPECT_EQ(trial.outcome, Outcome::Hit);
    EXPECT_FALSE(trial.timing.value().is_vsync_locked);
    const Point changed_px = computeCentroid(readStimulus(study.getStimuliDirectory() / "1b.png").aois.at(2).region);
    EXPECT_LT(distance(trial.click_px.value(), changed_px), 3);
  }

  TemporaryDirectory temp_directory;
  StudyLayout study = writeShortStudy(temp_directory / "study", makeLongTimeoutOptions());
};

TEST_F(LiveRunTest, RecordsClickAndShowsResultTables) {
  MainWindow window;
  window.show();
  window.openStudy(study.root);
  openDialog(window, "Run a subject", [](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "Subject")->setText("s1");
    auto* source = waitForWidget<QComboBox>(dialog, "Source");
    source->setCurrentIndex(source->findData("mouse"));
    saveScreenshot(dialog, "run-dialog");
    clickButton(dialog, "Start");
  });
  {
    // Simulates a tooltip that exists when the run starts and is destroyed before it ends.
    auto tooltip = std::make_unique<QWidget>(nullptr, Qt::ToolTip);
    tooltip->show();
    QTimer tooltip_timer;
    QObject::connect(&tooltip_timer, &QTimer::timeout, [&] {
      if (!window.isVisible()) tooltip.reset();
    });
    tooltip_timer.start(100);
    const MouseSubject subject(desktop_rect);
    waitUntil("the run", [&] { return window.isVisible() && findSession(study, "s1", 1); });
  }
  expectHitRecorded({1366, 768});

  for (const char* page : {"Recordings", "MPD", "Sp"}) {
    openPage(window, page);
    waitUntil(page, [&] { return !waitForWidget<TableView>(window)->getTable().rows.empty(); });
    saveScreenshot(window, QString("after-run-") + page);
  }
}

TEST_F(LiveRunTest, UsesDevicePixelsAtScaleFactorTwo) {
  runFromCommandLine(desktop_rect, {"QT_SCALE_FACTOR=2"});
  expectHitRecorded({1366, 768});
}

TEST_F(LiveRunTest, PresentsOnSecondMonitor) {
  ASSERT_EQ(QProcess::execute("xrandr", {"--setmonitor", "*left", "666/330x768/380+0+0", "screen"}), 0);
  ASSERT_EQ(QProcess::execute("xrandr", {"--setmonitor", "right", "700/350x768/380+666+0", "none"}), 0);
  runFromCommandLine({666, 0, 700, 768}, {});
  for (const char* name : {"right", "left"}) QProcess::execute("xrandr", {"--delmonitor", name});
  expectHitRecorded({700, 768});
}

TEST_F(LiveRunTest, DialogReportsUnknownSavedSource) {
  const RunDialog dialog({.study = study.root, .source = "webcam"}, nullptr);
  EXPECT_TRUE(std::ranges::any_of(dialog.findChildren<QLabel*>(), [](const QLabel* label) {
    return label->text().contains(R"(the kind of source is "webcam")");
  }));
}

TEST_F(LiveRunTest, SelectingInterruptedSessionPopulatesDialog) {
  RunDialog dialog({.study = study.root}, nullptr, {makeSessionHeader("s7", 2, {SourceKind::Mouse})});
  dialog.show();
  EXPECT_FALSE(dialog.getRequest().resume);
  waitForWidget<QComboBox>(dialog, "Stopped sittings")->setCurrentIndex(0);
  saveScreenshot(dialog, "run-dialog-resume");
  EXPECT_EQ(std::tie(dialog.getRequest().subject, dialog.getRequest().sitting, dialog.getRequest().resume),
            std::tuple("s7", 2, true));
  EXPECT_EQ(waitForWidget<QComboBox>(dialog, "Source")->currentData().toString(), "mouse");
}

TEST(GazeSourceSelector, FirstModeEntryRestoresProtocolSettings) {
  const CameraSettings protocol_settings{.source = "camera:9", .rate_hz = 30};
  CameraSettings settings = protocol_settings;
  QWidget panel;
  DeviceSettings devices;
  const std::optional<ScreenGeometry> screen;
  GazeSourceSelector selector(*new Form(&panel), settings, devices, screen, nullptr);
  selector.setCameras({{.source = "camera:9", .modes = {{.size_px = {320, 240}, .rate_hz = 120}}}});
  auto* mode_box = panel.findChild<QComboBox*>("Mode");
  Q_EMIT mode_box->activated(1);
  EXPECT_EQ(settings.rate_hz, 120);
  Q_EMIT mode_box->activated(0);
  EXPECT_EQ(settings, protocol_settings);
}

}  // namespace
}  // namespace gazewright::app
