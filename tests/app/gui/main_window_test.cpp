#include <gmock/gmock.h>

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QSlider>
#include <QTest>

#include "analysis/tables/table_format.h"
#include "app/gui/main_window.h"
#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/figure_view.h"
#include "app/gui/widgets/table_view.h"
#include "core/geometry/region_transform.h"
#include "core/storage/stimulus_file.h"
#include "tests/analysis/tables/filter_rows.h"
#include "tests/app/support/workspace_fixture.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class MainWindowTest : public testing::Test {
 protected:
  void SetUp() override {
    window.show();
    window.activateWindow();
    window.openStudy(study);
    waitUntilIdle();
  }

  void waitUntilIdle() {
    waitUntil("the analysis", [&] { return waitForWidget<QPushButton>(window, "Report")->isEnabled(); });
    waitUntil("the page", [&] { return waitForWidget<QPushButton>(window, "Export")->isEnabled(); });
  }

  void openPageAndWait(const QString& page) {
    openPage(window, page);
    waitUntilIdle();
  }

  // Returns the number of rows for `aoi` in the visible table.
  std::size_t countAoiRows(const char* aoi) {
    waitUntilIdle();
    return analysis::filterRows(waitForWidget<TableView>(window)->getTable(), "aoi", aoi).rows.size();
  }

  [[nodiscard]] std::vector<Aoi> readSavedAois(const char* image) const {
    return readStimulus(study / "stimuli" / image).aois;
  }

  void triggerExportAction(const QString& action_prefix) {
    for (QAction* action : waitForWidget<QPushButton>(window, "Export")->menu()->actions()) {
      if (action->text().startsWith(action_prefix)) return action->trigger();
    }
    throw Error("no export action starts with \"{}\"", action_prefix.toStdString());
  }

  std::string exportToFile(const QString& action_prefix, const char* name) {
    const Path file = temp_directory / name;
    acceptNextFileDialog(pathToQString(file));
    triggerExportAction(action_prefix);
    waitUntil("the file", [&] { return std::filesystem::exists(file); });
    return readBytes(file);
  }

  TemporaryDirectory temp_directory;
  Path study = writeSyntheticStudy(temp_directory.getPath());
  MainWindow window;
};

TEST_F(MainWindowTest, AoiEditUpdatesTablesAndExportsAndIsUndoable) {
  const auto contents_before = hashDirectoryFiles(study);
  openPageAndWait("AOIs");
  auto* canvas = waitForWidget<SceneView>(window, "canvas");
  clickButton(window, "Ellipse");
  dragMouse(*canvas, {150, 200}, {250, 260});
  EXPECT_FALSE(waitForWidget<QPushButton>(window, "Export")->isEnabled());
  ASSERT_EQ(countAoiRows("AOI 1"), 1);
  const Table measures = analysis::filterRows(waitForWidget<TableView>(window)->getTable(), "aoi", "AOI 1");
  EXPECT_EQ(measures.getCell(measures.rows[0], "seen_by"), Cell(3));
  EXPECT_EQ(measures.getCell(measures.rows[0], "first_fixation_ms"), Cell(1000.0));
  EXPECT_NEAR(std::get<Ellipse>(readSavedAois("1.png").back().region).major, 100, 2);
  saveScreenshot(window, "drawn");

  const std::string svg = exportToFile("Figure as SVG", "aois.svg");
  EXPECT_THAT(svg, HasSubstr(">AOI 1</text>"));
  EXPECT_THAT(svg, HasSubstr(">&lt;b&gt;</text>"));
  EXPECT_THAT(exportToFile("Figure as PDF", "aois.pdf"), StartsWith("%PDF"));
  EXPECT_GT(QImage::fromData(QByteArray::fromStdString(exportToFile("Figure as PNG", "aois.png"))).width(), 2000);

  openPageAndWait("Tables");
  EXPECT_GE(countAoiRows("AOI 1"), 3);
  openPageAndWait("AOIs");
  clickButton(window, "Undo");
  EXPECT_EQ(countAoiRows("AOI 1"), 0);
  EXPECT_EQ(hashDirectoryFiles(study), contents_before);
  openPageAndWait("Tables");
  EXPECT_EQ(countAoiRows("AOI 1"), 0);
  pressShortcut(window, {"Ctrl+Shift+Z"});
  EXPECT_GE(countAoiRows("AOI 1"), 3);
  EXPECT_THAT(exportToFile("Table as CSV", "aois.csv"), HasSubstr("1.png,'=1+1,AOI 1,"));
  triggerExportAction("Copy as LaTeX");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              HasSubstr("1.png & \\textless{}b\\textgreater{} & AOI 1 &"));
}

TEST_F(MainWindowTest, ReshapesRenamesAndCopiesAois) {
  openPageAndWait("AOIs");
  auto* canvas = waitForWidget<SceneView>(window, "canvas");
  clickButton(window, "Polygon");
  for (const QPointF corner : {QPointF(20, 150), {120, 150}, {70, 250}, {20, 150}})
    QTest::mouseClick(canvas, Qt::LeftButton, {}, mapImageToView(*canvas, corner));
  dragMouse(*canvas, {70, 250}, {70, 290});
  enterText(window, "Name", "wedge");
  clickButton(window, "Rectangle");
  dragMouse(*canvas, {300, 200}, {340, 240});
  dragMouse(*canvas, {320, 220}, {330, 200});
  dragMouse(*canvas, {350, 220}, {390, 260});
  openDialog(window, "Copy AOIs to", [](QWidget& dialog) {
    clickButton(dialog, "Only the selected AOI");
    clickButton(dialog, "All");
    clickButton(dialog, "Copy");
  });
  waitUntilIdle();

  const std::vector<Aoi> aois = readSavedAois("3.png");
  ASSERT_EQ(aois.size(), 5);
  EXPECT_EQ(aois[3].name, "wedge");
  EXPECT_NEAR(computeArea(aois[3].region), 100 * 140 / 2.0, 150);
  EXPECT_NEAR(computeBoundingBox(aois[4].region).left, 310, 2);
  EXPECT_NEAR(computeArea(aois[4].region), 80 * 80, 250);
}

TEST_F(MainWindowTest, KeepsSelectedModelAcrossReload) {
  openPageAndWait("Transitions");
  auto* viewer = waitForWidget<QComboBox>(window, "Viewer");
  viewer->setCurrentText("centre");
  window.openStudy(study);
  waitUntil("the analysis", [&] { return !window.isBusy(); });
  EXPECT_EQ(viewer->currentText().toStdString(), "centre");
}

TEST_F(MainWindowTest, DisablesAoiDeleteWhileCanvasIsEmpty) {
  openPageAndWait("AOIs");
  auto* canvas = waitForWidget<SceneView>(window, "canvas");
  QTest::mouseClick(canvas, Qt::LeftButton, {}, mapImageToView(*canvas, {70, 70}));
  const auto* delete_button = waitForWidget<QPushButton>(window, "Delete");
  ASSERT_TRUE(delete_button->isEnabled());
  openPageAndWait("Tables");
  window.openStudy(study);
  waitUntil("the analysis", [&] { return !window.isBusy(); });
  openPage(window, "AOIs");
  EXPECT_FALSE(delete_button->isEnabled());
}

TEST_F(MainWindowTest, ExcludesAndShiftsFromQualityGrid) {
  openPageAndWait("Quality");
  auto* grid = waitForWidget<QTableView>(window, "grid");
  grid->setCurrentIndex(grid->model()->index(0, 1));
  openDialog(window, "Correct drift", [](QWidget& dialog) {
    auto* view = waitForWidget<SceneView>(dialog);
    dragMouse(*view, {100, 100}, {120, 90});
    saveScreenshot(dialog, "shift");
    enterText(dialog, "Reason", "slipped");
  });
  waitUntilIdle();
  openDialog(window, "Exclude", [](QWidget& dialog) { enterText(dialog, "Reason", "sneezed"); });
  waitUntilIdle();
  EXPECT_THAT(waitForWidget<QLabel>(window, "notice")->text().toStdString(), HasSubstr("1 viewing (by hand: sneezed)"));

  const Study saved_study = loadStudy(study);
  EXPECT_LT(distance(saved_study.sessions[0].viewings[1].correction.value().shift_px, {20, -10}), 1.5);
  clickButton(window, "Take back");
  waitUntilIdle();
  EXPECT_FALSE(loadStudy(study).sessions[0].viewings[1].correction);
}

TEST_F(MainWindowTest, ExportIncludesEditsDespiteConcurrentReload) {
  openPageAndWait("Quality");
  auto* grid = waitForWidget<QTableView>(window, "grid");
  grid->setCurrentIndex(grid->model()->index(0, 1));
  openDialog(window, "Exclude", [](QWidget& dialog) { enterText(dialog, "Reason", "sneezed"); });
  waitUntilIdle();
  handleNextDialog([&](QWidget& dialog) {
    waitForWidget<QComboBox>(dialog, "Format")->setCurrentIndex(1);
    waitForWidget<QLineEdit>(dialog, "Folder")->setText(pathToQString(temp_directory / "shared"));
    clickButton(dialog, "Export");
  });
  const auto actions = window.findChildren<QAction*>();
  const auto export_action = std::ranges::find(actions, QString("&Export…"), &QAction::text);
  ASSERT_TRUE(export_action != actions.end());
  (*export_action)->trigger();
  window.openStudy(study);
  waitUntil("the export", [&] { return !window.isBusy(); });
  // One header row, and eight of the nine scanpaths with six fixations each.
  EXPECT_EQ(std::ranges::count(readText(temp_directory / "shared/fixations.csv"), '\n'), 1 + 8 * 6);
}

TEST_F(MainWindowTest, OpensPairFromMatrixAndZoomsAllPanels) {
  openPageAndWait("Similarity");
  auto* matrix = waitForWidget<FigureView>(window, "matrix");
  for (QPoint point; matrix->isVisible() && point.y() < matrix->height();
       point = point.x() < matrix->width() ? point + QPoint(20, 0) : QPoint(0, point.y() + 20)) {
    const auto hit_target = matrix->getFigure().hit_test(point, subtractMargin(matrix->rect()));
    if (hit_target && hit_target->row_index == 0 && hit_target->column_index == 1)
      QTest::mouseClick(matrix, Qt::LeftButton, {}, point);
  }
  EXPECT_THAT(waitForWidget<CheckList>(window, "subjects")->getCheckedNames(), testing::ElementsAre("<b>", "=1+1"));
  clickButton(window, "Side by side");
  clickButton(window, "Sp's discs");
  waitUntilIdle();
  EXPECT_EQ(waitForWidget<TableView>(window, "pair")->getTable().rows.at(0), (std::vector<Cell>{"sp", 1.0}));
  auto* view = waitForWidget<SceneView>(window, "overlay");
  ASSERT_EQ(view->getScene()->panels.size(), 2);
  EXPECT_EQ(view->getScene()->panels[1].paths.at(0).disc_radius_px, 20);
  QTest::keyClick(view, Qt::Key_Plus);
  for (const PanelFrame& frame : layoutPanels(*view->getScene(), {0, 0, 1000, 800}, view->getViewport())) {
    EXPECT_NEAR(frame.view_from_image.m11() * 400, 1.5 * frame.area.width(), 1e-6);
  }
}

TEST_F(WorkspaceTest, DisablesRecalibrationWhileLoading) {
  openPage(window, "Recordings");
  const auto* button = waitForWidget<QPushButton>(window, "Calibrate again");
  controller.setStudy(std::make_shared<const Study>(loadStudy(study)));
  EXPECT_FALSE(button->isEnabled());
  waitUntilIdle();
  EXPECT_TRUE(button->isEnabled());
}

TEST_F(MainWindowTest, ReplayShowsFixationsUpToTimelinePosition) {
  openPageAndWait("Replay");
  auto* timeline = waitForWidget<QSlider>(window, "timeline");
  timeline->setValue(450);
  EXPECT_EQ(waitForWidget<SceneView>(window)->getScene()->panels[0].paths.at(0).path.fixations.size(), 3);
  waitForWidget<QComboBox>(window, "Speed")->setCurrentText("4 ×");
  clickButton(window, "Play");
  waitUntil("the end", [&] { return timeline->value() == timeline->maximum(); });
  EXPECT_EQ(waitForWidget<SceneView>(window)->getScene()->panels[0].paths.at(0).path.fixations.size(), 6);
}

TEST_F(MainWindowTest, AppliesTimeWindowToAllPagesAndReport) {
  openDialog(window, "Selection", [](QWidget& dialog) {
    waitForWidget<QDoubleSpinBox>(dialog, "To")->setValue(900);
    clickButton(dialog, "Apply");
  });
  for (const char* page : {"Heat maps", "Sequences", "Transitions", "Charts", "Leaderboard"}) {
    openPageAndWait(page);
    const Figure& figure = waitForWidget<FigureView>(window)->getFigure();
    EXPECT_THAT(encodeFigure(figure, FigureFormat::Svg), HasSubstr("Fixations from 0 ms to 900 ms.")) << page;
    EXPECT_LE(window.width(), 1366) << page;
    EXPECT_LE(window.height(), 768) << page;
  }
  openDialog(window, "Report", [](QWidget& dialog) { clickButton(dialog, "Write"); });
  waitUntil("the report", [&] { return waitForWidget<QPushButton>(window, "Open")->isEnabled(); });
  EXPECT_THAT(readText(study / "report/index.html"), HasSubstr("began from 0 ms to 900 ms"));
}

}  // namespace
}  // namespace gazewright::app
