#include <QDoubleSpinBox>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTabWidget>
#include <algorithm>
#include <set>
#include <tuple>

#include "app/controller/design/screen_edits.h"
#include "app/controller/design/trial_table.h"
#include "app/gui/workspace.h"
#include "core/storage/images.h"

#include "tests/app/gui/design/design_page_fixture.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;

// The short study, whose right square is red in scene A and lime in scene B.
class ShortDesignTest : public DesignPageTest {
 protected:
  ShortDesignTest() { writeShortStudy(study.root, {.trial_count = 3}); }

  void openStudy() const {
    window->openStudy(study.root);
    waitUntilIdle();
  }

  void openFlickerStudy() const {
    StudySettings settings = readSettings(study);
    settings.protocol.task = Task::Custom;
    for (const ScreenKind kind : {ScreenKind::Fixation, ScreenKind::Flicker, ScreenKind::Rating, ScreenKind::Feedback})
      settings.protocol.screens.push_back(makeScreen(kind, Language::English));
    writeSettings(study, settings);
    std::vector<Trial> trials = readTrials(study);
    for (Trial& trial : trials) trial.variables = {{"correct_key", "y"}, {"block", trial.number == 1 ? "one" : "two"}};
    writeTrials(study, trials);
    openStudy();
  }

  [[nodiscard]] QListWidget& getTimeline() const { return findWidget<QListWidget>("timeline_of_screens"); }

  // `offset` is from the centre, as a fraction of the subject's screen height.
  [[nodiscard]] QRgb getPreviewColour(QPointF offset) const {
    const QImage image = findWidget<QWidget>("preview").grab().toImage();
    const double height_px = std::min<double>(image.height(), image.width() * 768.0 / 1366);
    return image.pixel(image.rect().center() + (offset * height_px).toPoint());
  }

  [[nodiscard]] ProtocolSettings readSavedProtocol() const {
    waitUntilIdle();
    return readSettings(study).protocol;
  }
};

TEST_F(ShortDesignTest, VisitingEveryTabChangesNoFile) {
  const auto hashes = hashDirectoryFiles(study.root);
  openStudy();
  saveThemeScreenshots("design-preset");
  auto& tabs = findWidget<QTabWidget>("design_tabs");
  for (int index = 0; index < tabs.count(); ++index) {
    tabs.setCurrentIndex(index);
    saveScreenshot(*window, "design-preset-" + tabs.tabText(index));
    EXPECT_LE(window->width(), 1366);
    EXPECT_LE(window->height(), 768);
  }
  EXPECT_THAT(getSummary(), testing::StartsWith("Ready to run · 3 trials per session"));
  EXPECT_TRUE(window->close());
  EXPECT_EQ(hashDirectoryFiles(study.root), hashes);
}

TEST_F(ShortDesignTest, DefersModelsUntilPageIsLeft) {
  Jobs jobs;
  StudyController controller(jobs);
  const Workspace workspace(controller, {});
  controller.setStudy(std::make_shared<const Study>(loadStudy(study.root)));
  app::waitUntilIdle(jobs);
  EXPECT_TRUE(controller.getAnalysis()->getModels().empty());
  workspace.findChild<QListWidget*>("navigation")->setCurrentRow(2);
  app::waitUntilIdle(jobs);
  EXPECT_FALSE(controller.getAnalysis()->getModels().empty());
}

TEST_F(ShortDesignTest, EditsPresetWithoutConvertingIt) {
  openStudy();
  findWidget<QDoubleSpinBox>("Duration").setValue(7.5);
  openTab(*window, "Calibration");
  findWidget<QComboBox>("Calibration points").setCurrentText("13");
  openTab(*window, "Analysis");
  findWidget<QComboBox>("Eye").setCurrentText("Right eye");
  const ProtocolSettings protocol = readSavedProtocol();
  EXPECT_EQ(std::tie(protocol.task, protocol.memorize_ms, protocol.search_ms, protocol.calibration_points),
            std::tuple(Task::ChangeDetection, 7500, 1000, 13));
  EXPECT_EQ(readSettings(study).analysis.eye, Eye::Right);
}

TEST_F(ShortDesignTest, PreviewPlaysFlickerOfSelectedTrial) {
  openFlickerStudy();
  getTimeline().setCurrentRow(1);
  findWidget<QSpinBox>("Previewed row").setValue(3);
  waitUntilIdle();
  std::set<QRgb> colours;
  waitUntil("both scenes and the blank", [&] {
    colours.insert(getPreviewColour({4.0 / 9, 0}));
    return colours.size() == 3;
  });
  EXPECT_EQ(colours, (std::set{qRgb(255, 0, 0), qRgb(0, 255, 0), qRgb(128, 128, 128)}));
  clickButton(*window, "Play flicker");
  EXPECT_EQ(getPreviewColour({0, 0.4}), qRgb(153, 153, 153)) << "the background of trial 3";
  saveThemeScreenshots("design-screens");
  clickButton(*window, "Play trial");
  EXPECT_EQ(getTimeline().currentRow(), 0);
  waitUntil("the flicker", [&] { return getTimeline().currentRow() == 1; });
  QTest::mouseClick(&findWidget<QWidget>("preview"), Qt::LeftButton);
  EXPECT_EQ(getTimeline().currentRow(), 2);
  saveScreenshot(*window, "design-rating");
}

TEST_F(ShortDesignTest, ShowsProblemAtFieldAndCell) {
  openFlickerStudy();
  getTimeline().setCurrentRow(1);
  typeValue("Duration or timeout (ms)", "$limit");
  openTab(*window, "Trials");
  pasteTable("limit\n900\nsoon\n700\n");
  EXPECT_THAT(getSummary(), testing::StartsWith("1 problem"));
  openTab(*window, "Screens");
  EXPECT_THAT(findWidget<QLabel>("problem duration_ms").text().toStdString(), HasSubstr("soon"));
  saveThemeScreenshots("design-problem");

  auto& problem_list = findWidget<QListWidget>("problems");
  EXPECT_THAT(problem_list.item(0)->text().toStdString(), HasSubstr(R"("flicker", trial 2, column "limit")"));
  QTest::mouseClick(problem_list.viewport(), Qt::LeftButton, {}, {20, 8});
  auto& grid = findWidget<QTableView>("trials");
  EXPECT_EQ(grid.currentIndex().data().toString(), "soon");
  EXPECT_TRUE(grid.currentIndex().data(Qt::ToolTipRole).toString().contains("duration_ms"));
  saveScreenshot(*window, "design-problem-cell");
  QApplication::clipboard()->setText("800\n");
  QTest::keySequence(&grid, QKeySequence::Paste);
  EXPECT_THAT(getSummary(), testing::StartsWith("Ready to run"));
}

TEST_F(ShortDesignTest, UndoesAndRedoesAcrossTabs) {
  openFlickerStudy();
  const ProtocolSettings original = readSavedProtocol();
  const std::vector<Trial> original_trials = readTrials(study);
  typeValue("Duration or timeout (ms)", "1250");
  clickButton(*window, "Later");
  openTab(*window, "Trials");
  auto& grid = findWidget<QTableView>("trials");
  grid.setCurrentIndex(grid.model()->index(1, 7));
  handleNextDialog([](QWidget& dialog) { enterText(dialog, "Name", "answer"); });
  triggerMenuEntry(*window, "Columns", "Rename the column…");
  triggerMenuEntry(*window, "Trials", "Remove the trials");
  const ProtocolSettings edited = readSavedProtocol();
  EXPECT_EQ(edited.screens.at(0).correct, "$answer");
  EXPECT_EQ(edited.screens.at(1).duration_ms, "1250");
  EXPECT_EQ(getRowText(grid, 1), "3||3a.png|grey.png|3b.png|colour|right|y|two");

  for (int step_count = 0; step_count < 4; ++step_count) pressShortcut(*window, {"Ctrl+Z"});
  EXPECT_EQ(readSavedProtocol(), original);
  EXPECT_EQ(readTrials(study), original_trials);
  for (int step_count = 0; step_count < 4; ++step_count) clickButton(*window, "Redo");
  EXPECT_EQ(readSavedProtocol(), edited);
}

TEST_F(ShortDesignTest, EditsGazeContingencyAndBlocks) {
  openFlickerStudy();
  clickButton(*window, "Wait for gaze on the centre or in an AOI");
  typeValue("Hold (ms)", "250");
  triggerMenuEntry(*window, "Add screen", "Image");
  typeValue("Image", "$scene_a");
  clickButton(*window, "Moving window");
  waitUntilIdle();
  EXPECT_EQ(getPreviewColour({0, 0}), qRgb(0, 0, 255));
  EXPECT_EQ(getPreviewColour({4.0 / 9, 0}), qRgb(128, 128, 128));
  saveScreenshot(*window, "design-window");
  openTab(*window, "Order and blocks");
  findWidget<QPlainTextEdit>("two: Instructions").setPlainText("第二");
  clickButton(*window, "two: Calibrate again before the block");
  clickButton(*window, "Move up");
  findWidget<QDoubleSpinBox>("Repetitions").setValue(2);
  saveThemeScreenshots("design-blocks");
  const ProtocolSettings protocol = readSavedProtocol();
  EXPECT_EQ(protocol.screens.at(0).until_gaze, (GazeWaitSpec{.hold_ms = "250"}));
  EXPECT_THAT(protocol.blocks, testing::ElementsAre(BlockSpec{"two", "第二", false, true}, BlockSpec{"one"}));
  EXPECT_THAT(getSummary(), testing::StartsWith("Ready to run · 6 trials per session"));
}

TEST_F(ShortDesignTest, AddsScenePairsAndShowsThemOnOtherPages) {
  openStudy();
  QString paths;
  for (const auto& [source, name] : {std::pair("1b.png", "x10.png"), {"1a.png", "x9.png"}}) {
    writeImage(temp_directory / name, readImage(study.getStimuliDirectory() / source));
    paths += '"' + pathToQString(temp_directory / name) + "\" ";
  }
  openTab(*window, "Trials");
  addImagesInEditor(*window, paths, "scene_a, scene_b");
  waitUntilIdle();
  EXPECT_EQ(getRowText(findWidget<QTableView>("trials"), 3), "4||x9.png|grey-640x480.png|x10.png|disappear|change");
  EXPECT_THAT(getSummary(), testing::StartsWith("Ready to run"));
  openPage(*window, "AOIs");
  waitUntilIdle();
  EXPECT_EQ(findWidget<QListWidget>("images").findItems("x9.png", Qt::MatchExactly).size(), 1);
}

TEST_F(ShortDesignTest, ClosingSavesCellThatIsBeingTyped) {
  openStudy();
  openTab(*window, "Trials");
  auto& grid = findWidget<QTableView>("trials");
  grid.setCurrentIndex(grid.model()->index(0, 6));
  QTest::keyClick(&grid, Qt::Key_L);
  QTest::keyClicks(waitForWidget<QLineEdit>(grid), "eft");
  EXPECT_TRUE(window->close());
  EXPECT_EQ(readTrials(study).at(0).changed_object, "left");
}

TEST_F(ShortDesignTest, UnsavedEditPreventsClosingUntilSaved) {
  openStudy();
  StudySettings settings = readSettings(study);
  settings.protocol.memorize_ms = 2000;
  writeSettings(study, settings);
  findWidget<QDoubleSpinBox>("Duration").setValue(3);
  EXPECT_THAT(captureError([&] { EXPECT_FALSE(window->close()); }), HasSubstr("memorize_ms was changed elsewhere"));
  saveScreenshot(*window, "design-not-saved");
  clickButton(*window, "Save my edits");
  EXPECT_EQ(readSavedProtocol().memorize_ms, 3000);
  EXPECT_TRUE(window->close());
}

TEST_F(DesignPageTest, CreatesTemplateWithSceneFactors) {
  openDialog(*window, "New study", [&](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "Folder")->setText(pathToQString(study.root));
    waitForWidget<QComboBox>(dialog, "Template")->setCurrentText("Flicker");
    waitForWidget<QComboBox>(dialog, "Language for subjects")->setCurrentText("Deutsch");
    waitForWidget<QDoubleSpinBox>(dialog, "Scene pairs")->setValue(8);
    waitForWidget<QDoubleSpinBox>(dialog, "Width")->setValue(480);
    waitForWidget<QDoubleSpinBox>(dialog, "Height")->setValue(270);
    waitForWidget<QLineEdit>(dialog, "Set sizes")->setText("3, many");
    EXPECT_THAT(captureError([&] { clickButton(dialog, "Create"); }), HasSubstr("\"many\""));
    enterText(dialog, "Set sizes", "3, 5");
  });
  EXPECT_THAT(getSummary(), testing::StartsWith("Ready to run"));
  findWidget<QListWidget>("timeline_of_screens").setCurrentRow(1);
  saveThemeScreenshots("design-template");
  EXPECT_EQ(readSettings(study).protocol.language, Language::German);
  EXPECT_THAT(listColumnLevels(readTrials(study), "set_size"), testing::UnorderedElementsAre("3", "5"));
}

}  // namespace
}  // namespace gazewright::app
