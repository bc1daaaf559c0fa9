#include <gmock/gmock.h>

#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QTest>
#include <memory>

#include "app/charts/stimulus_views.h"
#include "app/controller/view_file.h"
#include "app/gui/widgets/table_view.h"
#include "app/gui/workspace.h"
#include "core/storage/study_loader.h"
#include "tests/analysis/tables/condition_study.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

using testing::ElementsAre;

class FilterBarTest : public testing::Test {
 protected:
  void openStudy(const Path& study_directory) {
    writeAtomically(study_directory / "view.json",
                    R"({"models": {"learned": false, "combination": false, "com": false}})");
    controller.setStudy(std::make_shared<const Study>(loadStudy(study_directory)));
    window.resize(1340, 760);
    window.show();
    waitForResults();
  }

  void waitForResults() {
    waitUntil("the results", [&] { return !controller.isBusy(); });
  }

  void selectEntry(const QString& box_name, const QString& text) {
    waitForWidget<QComboBox>(window, box_name)->setCurrentText(text);
    waitForResults();
  }

  void showPage(const QString& title, const QString& screenshot_prefix = "split") {
    openPage(window, title);
    waitForResults();
    saveScreenshot(window, screenshot_prefix + ' ' + title);
  }

  [[nodiscard]] QStringList getPanelTitles() const {
    return toQStringList(waitForWidget<SceneView>(window)->getScene()->panels |
                         std::views::transform([](const Panel& panel) { return panel.title.toStdString(); }));
  }

  TemporaryDirectory temp_directory;
  Jobs jobs;
  StudyController controller{jobs};
  Workspace window{controller, {}};
};

TEST_F(FilterBarTest, SplitGivesEachPageAPanelOrRowsPerCell) {
  openStudy(writeConditionStudy(temp_directory.getPath()));
  selectEntry("Split by", "task");
  showPage("Scanpaths");
  EXPECT_THAT(getPanelTitles(), ElementsAre("task = find, count", "task = free"));
  showPage("Heat maps");
  EXPECT_THAT(getPanelTitles(), ElementsAre("task = find, count (2 subjects)", "task = free (2 subjects)"));
  clickButton(window, "Difference");
  waitForResults();
  EXPECT_THAT(getPanelTitles(), ElementsAre("task = free (2 subjects) minus find, count"));
  for (const char* title : {"Transitions", "Similarity", "Time courses", "Leaderboard"}) {
    showPage(title);
    EXPECT_TRUE(waitForWidget<FigureView>(window)->getFigure()) << title;
  }
  for (const char* title : {"Charts", "MPD", "Sp"}) {
    showPage(title);
    EXPECT_EQ(waitForWidget<TableView>(window)->getTable().columns.at(0).name, "task") << title;
  }
}

TEST_F(FilterBarTest, FiltersAndImagesApplyAndAreStored) {
  openStudy(writeConditionStudy(temp_directory.getPath()));
  showPage("Tables");
  openDialog(window, "Add filter", [](QWidget& dialog) {
    waitForWidget<QComboBox>(dialog, "Variable")->setCurrentText("task");
    waitForWidget<CheckList>(dialog, "values")->setCheckedNames({"free"});
    saveScreenshot(dialog, "filter dialog");
    clickButton(dialog, "Apply");
  });
  openDialog(window, "Images", [](QWidget& dialog) {
    QTest::keyClicks(waitForWidget<QLineEdit>(dialog, "Select by name"), "1.");
    saveScreenshot(dialog, "images dialog");
    clickButton(dialog, "Apply");
  });
  waitForResults();
  saveScreenshot(window, "filtered table");
  EXPECT_EQ(controller.getAnalysis()->getSelection().listViewings().size(), 2);
  const analysis::SelectionOptions stored = readViewFile(*controller.getStudy()).selection;
  EXPECT_EQ(stored.formatFilters(), "task = free; 1.png");
  EXPECT_EQ(formatFootnote(*controller.getAnalysis()), "Only task = free; 1.png.");

  clickButton(window, "Remove filter");
  waitForResults();
  EXPECT_EQ(controller.getAnalysis()->getSelection().listViewings().size(), 5);
}

TEST_F(FilterBarTest, VariablesThatTheStudyLacksAreDropped) {
  openStudy(writeConditionStudy(temp_directory.getPath()));
  analysis::AnalysisOptions options = controller.getOptions();
  options.split_variables = {"deleted", "task"};
  options.selection.filters = {{"deleted", {"a"}}};
  controller.setOptions(options);
  controller.reloadStudy();
  waitForResults();
  EXPECT_THAT(controller.getAnalysis()->getOptions().split_variables, ElementsAre("task"));
  EXPECT_EQ(controller.getAnalysis()->getSelection().listViewings().size(), 15);
}

TEST_F(FilterBarTest, TimeCourseOptionsReachTheAnalysisAndAreStored) {
  openStudy(writeConditionStudy(temp_directory.getPath()));
  showPage("Time courses");
  selectEntry("AOIs", "Only class person");
  selectEntry("Time 0", "Back from the offset");
  waitForWidget<QDoubleSpinBox>(window, "Bin width")->setValue(100);
  waitForResults();
  const analysis::TimeCourseOptions expected{
      .bin_ms = 100, .origin = analysis::TimeOrigin::Offset, .aoi = analysis::AoiSelector::parse("class=person")};
  EXPECT_EQ(controller.getAnalysis()->getOptions().time_course, expected);
  EXPECT_EQ(readViewFile(*controller.getStudy()).time_course, expected);
  EXPECT_TRUE(waitForWidget<FigureView>(window)->getFigure());
  clickButton(window, "Pupil");
  waitForResults();
  EXPECT_FALSE(waitForWidget<FigureView>(window)->getFigure());
  openDialog(window, "Preprocessing", [](QWidget& dialog) {
    waitForWidget<QDoubleSpinBox>(dialog, "Maximum missing data")->setValue(25);
    saveScreenshot(dialog, "pupil dialog");
    clickButton(dialog, "Apply");
  });
  EXPECT_DOUBLE_EQ(controller.getOptions().time_course.pupil.max_missing_fraction, 0.25);
}

TEST_F(FilterBarTest, RealTasksAreShownSideBySide) {
  SKIP_WITHOUT_SHARED_DATA();
  const Path dataset = getSharedDataPath("scenes/winograd-tasks");
  importIntoStudy(temp_directory / "tasks", {&dataset, 1}, {});
  openStudy(temp_directory / "tasks");
  selectEntry("Split by", "task");
  showPage("Heat maps", "tasks");
  EXPECT_EQ(getPanelTitles().size(), 4);
  showPage("Sequences", "tasks");
  showPage("Transitions", "tasks");
  setDarkTheme(true);
  showPage("Time courses", "tasks");
  setDarkTheme(false);
  EXPECT_TRUE(waitForWidget<FigureView>(window)->getFigure());
}

TEST_F(FilterBarTest, RealReadingHasPupilAndMainSequenceFigures) {
  SKIP_WITHOUT_SHARED_DATA();
  ASSERT_EQ(runProgram({"import", temp_directory / "reading", getSharedDataPath("formats/eyelink/reading"),
                        "--width-mm", "376", "--height-mm", "301", "--distance-mm", "700"})
                .exit_code,
            0);
  openStudy(temp_directory / "reading");
  selectEntry("Split by", "condition");
  for (const auto& [title, button_name] : {std::pair("Time courses", "Pupil"), std::pair("Charts", "Main sequence")}) {
    openPage(window, title);
    clickButton(window, button_name);
    showPage(title, "reading");
    EXPECT_TRUE(waitForWidget<FigureView>(window)->getFigure()) << title;
  }
}

TEST(ScarfPlot, ShowsTheFixationThatBeganBeforeTheTimeWindow) {
  const TemporaryDirectory directory;
  const analysis::Analysis analysis(std::make_shared<const Study>(loadStudy(writeConditionStudy(directory.getPath()))),
                                    {.selection = {.from_ms = 400, .to_ms = 700, .subjects = {"s1"}}});
  Cache image_cache;
  const Figure figure =
      makeScarfPlotFigure({analysis, 0, listViewers(analysis), image_cache}, analysis::Level::Object, true);
  EXPECT_EQ(figure.hit_test({300, 20}, {QPointF(), figure.size}).value().text, "right\n400 to 600 ms");
}

}  // namespace
}  // namespace gazewright::app
