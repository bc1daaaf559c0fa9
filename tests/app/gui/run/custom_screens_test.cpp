#include <gmock/gmock.h>

#include <QApplication>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QProcess>
#include <QScreen>
#include <QTimer>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "app/gui/run/live_run.h"
#include "app/gui/run/operator_console.h"
#include "app/gui/run/run_dialog.h"
#include "app/gui/run/screen_painter.h"
#include "experiment/display/prepared_screen.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

TEST(ToKeyPress, NamesKeysOfAnyLayout) {
  const auto get_names = [](int key, quint32 scan_code, const QString& text, Qt::KeyboardModifiers modifiers = {}) {
    const experiment::KeyPress press = toKeyPress(QKeyEvent(QEvent::KeyPress, key, modifiers, scan_code, 0, 0, text));
    return press.name + "/" + press.us_name + (press.has_control ? "/ctrl" : "");
  };
  EXPECT_EQ(get_names(Qt::Key_Y, 29, "Y", Qt::ShiftModifier), "y/");
  EXPECT_EQ(get_names(Qt::Key_Z, 29, "z"), "z/");           // German.
  EXPECT_EQ(get_names(Qt::Key_Odiaeresis, 47, "ö"), "ö/");  // German.
  EXPECT_EQ(get_names(Qt::Key_Ampersand, 10, "&"), "&/1");  // French.
  EXPECT_EQ(get_names(0x41d, 29, "н"), "н/y");              // Russian.
  EXPECT_EQ(get_names(Qt::Key_I, 31, "ı"), "ı/");           // Turkish.
  EXPECT_EQ(get_names(Qt::Key_P, 33, "\x10", Qt::ControlModifier), "p//ctrl");
  EXPECT_EQ(get_names(Qt::Key_Enter, 104, "\r", Qt::KeypadModifier), "enter/");
  EXPECT_EQ(get_names(Qt::Key_Shift, 50, ""), "/");
}

TEST(GetEventTimeMs, SubtractsQueueDelay) {
  QKeyEvent event(QEvent::KeyPress, Qt::Key_Y, {});
  const double press_ms = std::floor(getMonotonicMs()) - 40;
  event.setTimestamp(static_cast<std::uint32_t>(static_cast<std::uint64_t>(press_ms)));
  EXPECT_NEAR(getEventTimeMs(event), press_ms + 0.5, 1e-6);
}

class CustomScreensTest : public testing::Test {
 protected:
  [[nodiscard]] experiment::ScreenContent composeScreen(const ScreenSpec& spec,
                                                        const experiment::FrameState& state = {}) const {
    const auto screens = experiment::prepareScreens(
        resolveScreens({&spec, 1}, design.trials[0]), design.trials[0], Task::Custom,
        [&](const std::string& name) { return &design.stimuli.at(name); }, geometry.size_px);
    return experiment::composeFrame(screens.at(0), design.settings.protocol, geometry, state);
  }

  [[nodiscard]] QImage paintScreen(const experiment::ScreenContent& content, const QString& screenshot_name) const {
    QImage image(geometry.size_px.width, geometry.size_px.height, QImage::Format_RGB32);
    QPainter painter(&image);
    paintSubjectLayer(painter, content, geometry);
    painter.end();
    QLabel label;
    label.setPixmap(QPixmap::fromImage(image));
    label.resize(image.size());
    saveScreenshot(label, screenshot_name);
    return image;
  }

  void saveDesign(const std::vector<ScreenSpec>& screens) {
    design.settings.protocol.task = Task::Custom;
    design.settings.protocol.screens = screens;
    design.settings.protocol.shuffle = false;
    writeSettings(design.layout, design.settings);
    for (Trial& trial : design.trials)
      trial.variables = {{"load", trial.number == 1 ? "low" : "high"}, {"set_size", std::to_string(4 * trial.number)}};
    writeTrialList(design.layout.getTrialsPath(), design.trials);
  }

  TemporaryDirectory temp_directory;
  Study design = loadStudyDesign(writeShortStudy(temp_directory / "study").root);
  ScreenGeometry geometry = *design.settings.screen;
};

// The squares of scene A are red, blue and red, with centres at these x coordinates. The last is green in scene B.
constexpr std::array kSquareCentresX{341, 680, 1020};

TEST_F(CustomScreensTest, WindowAndMaskShowComplementaryParts) {
  const auto get_square_colours = [&](const ScreenSpec& spec, std::optional<Point> gaze_px, const char* name) {
    const QImage image = paintScreen(composeScreen(spec, {.gaze_px = gaze_px}), name);
    QStringList colours;
    for (const int x : kSquareCentresX) colours << image.pixelColor(x, 384).name();
    return colours.join(" ").toStdString();
  };
  ScreenSpec spec{.image = "$scene_a", .duration_ms = "1000", .moving_window = GazeApertureSpec{"3"}};
  EXPECT_EQ(get_square_colours(spec, Point{680, 384}, "moving-window"), "#808080 #0000ff #808080");
  EXPECT_EQ(get_square_colours(spec, {}, "moving-window-no-gaze"), "#808080 #808080 #808080");
  spec.moving_window->image = "$scene_b";
  EXPECT_EQ(get_square_colours(spec, Point{680, 384}, "moving-window-filler"), "#ff0000 #0000ff #00ff00");
  std::swap(spec.moving_window, spec.moving_mask);
  EXPECT_EQ(get_square_colours(spec, Point{1020, 384}, "moving-mask-filler"), "#ff0000 #0000ff #00ff00");
  spec.moving_mask->image = "";
  EXPECT_EQ(get_square_colours(spec, Point{680, 384}, "moving-mask"), "#ff0000 #808080 #ff0000");
}

TEST_F(CustomScreensTest, LongTextShrinksToFitScreen) {
  ScreenSpec spec{.duration_ms = "1000"};
  for (int line = 0; line < 18; ++line) spec.text += "Größe ändern, Ελληνικά, по-русски\nשלום עולם!\n";
  const QImage image = paintScreen(composeScreen(spec), "text-long");
  QImage margin(image.width(), 30, image.format());
  margin.fill(QColor(128, 128, 128));
  EXPECT_EQ(image.copy(margin.rect()), margin);
  EXPECT_NE(image.copy(margin.rect().translated(0, 60)), margin);
  EXPECT_EQ(findMissingGlyph(spec.text), std::nullopt);
}

TEST_F(CustomScreensTest, ConsoleShowsRatingAndControlKeys) {
  const ScreenSpec rating{.name = ScreenName("confidence"),
                          .text = "Wie sicher sind Sie?",
                          .rating = "5",
                          .rating_labels = {"geraten", "ganz sicher"}};
  saveDesign({rating});
  const experiment::Run run({.study = design.layout.root, .subject = "s1", .source = "mouse"});
  InputQueue input_queue;
  OperatorConsole console(run.getHeader(), input_queue);
  console.setStatus({.screen = composeScreen(rating),
                     .activity = "confidence",
                     .trial_summary = "Trial 2: load = high, set_size = 8",
                     .response_summary = "Last response: y (812 ms)\nCorrect: 1 of 1",
                     .started_trial_count = 1,
                     .trial_count = 2});
  console.show();
  saveScreenshot(console, "console-rating");
  clickButton(console, "Pause (Ctrl+P)");
  EXPECT_TRUE(std::ranges::contains(input_queue.takeInputs(), experiment::InputEvent::Kind::Pause,
                                    &experiment::InputEvent::kind));
}

// The subject reads the X server's pixels and presses real keys. "s" and "p" are the operator's in a design without
// keys.
TEST_F(CustomScreensTest, RunTakesRealKeysAndOperatorSkipsWithControl) {
  saveDesign({{.name = ScreenName("probe"),
               .image = "$scene_b",
               .duration_ms = "20000",
               .keys = {"s", "c"},
               .correct = "s",
               .moving_window = GazeApertureSpec{"3", "$scene_a"}}});
  experiment::Run run({.study = design.layout.root, .subject = "s1", .source = "mouse"});
  QTimer timer;
  QObject::connect(&timer, &QTimer::timeout, [&] {
    const QImage screen = QGuiApplication::primaryScreen()->grabWindow(0).toImage();
    const QColor square = screen.pixelColor(kSquareCentresX[2], 384);
    const bool is_first_trial = screen.pixelColor(200, 20).red() == 151;
    QStringList arguments{"mousemove", "683", "384", "key", "space"};
    if (square == Qt::red) arguments = {"mousemove", "1020", "384"};
    if (square == Qt::green) arguments = {"key", "p", is_first_trial ? "s" : "ctrl+s", "mousemove", "683", "384"};
    QProcess::execute("xdotool", arguments);
  });
  timer.start(300);
  EXPECT_TRUE(runLiveSession(run, QGuiApplication::primaryScreen()).is_finished);
  const std::vector<TrialRecord> trials = loadStudy(design.layout.root).sessions.at(0).record.trials;
  EXPECT_EQ(trials.at(0).presentations.at(0).response.value().value, "s");
  EXPECT_FALSE(trials.at(0).presentations.at(0).contingent_updates.empty());
  EXPECT_EQ(trials.at(1).status, TrialStatus::Skipped);
}

TEST_F(CustomScreensTest, DialogPassesEffectsToVirtualSubject) {
  saveDesign({{.image = "$scene_a", .duration_ms = "500"}});
  RunDialog dialog({.study = design.layout.root, .subject = "v1", .source = "virtual"}, nullptr);
  dialog.show();
  clickButton(dialog, "Add an effect");
  waitForWidget<QComboBox>(dialog, "Effect variable")->setCurrentText("set_size");
  waitForWidget<QComboBox>(dialog, "Effect level")->setCurrentText("per unit");
  waitForWidget<QDoubleSpinBox>(dialog, "Effect size")->setValue(25);
  clickButton(dialog, "Add an effect");
  saveScreenshot(dialog, "run-dialog-effects");
  clickButton(dialog, "Start");
  EXPECT_EQ(experiment::formatSimulatedEffects(dialog.getRequest().effects), "set_size:rt_ms=25,load=high:rt_ms=200");
}

}  // namespace
}  // namespace gazewright::app
