#include <gmock/gmock.h>

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <memory>
#include <string>
#include <utility>

#include "analysis/contrasts/contrast_file.h"
#include "app/gui/widgets/table_view.h"
#include "app/gui/widgets/theme.h"
#include "app/gui/workspace.h"
#include "core/storage/study_loader.h"
#include "tests/app/contrasts/group_study.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

struct StatisticsWindow {
  Jobs jobs;
  StudyController controller{jobs};
  Workspace window{controller, {}};

  explicit StatisticsWindow(const Path& study) {
    controller.setStudy(std::make_shared<const Study>(loadStudy(study)));
    window.resize(1340, 760);
    window.show();
    openPage(window, "Statistics");
    waitUntilIdle(jobs);
  }

  // Selects the first entry that contains `text`.
  void selectEntry(const QString& box_name, const QString& text) {
    auto* box = waitForWidget<QComboBox>(window, box_name);
    const int index = box->findText(text, Qt::MatchContains | Qt::MatchCaseSensitive);
    if (index < 0) throw Error("{} has no entry {}", box_name.toStdString(), text.toStdString());
    box->setCurrentIndex(index);
    waitUntilIdle(jobs);
  }

  [[nodiscard]] std::string getApaText() const {
    return waitForWidget<QLabel>(window, "APA text")->text().toStdString();
  }
};

TEST(StatisticsPage, ShowsEachKindOfContrastAndNoPValueWhenConfounded) {
  const TemporaryDirectory temporary_directory;
  StatisticsWindow page(writeGroupStudy(temporary_directory.getPath()));
  page.selectEntry("First variable", "group");
  page.selectEntry("AOIs", "face");
  page.selectEntry("Second variable", "cue");
  EXPECT_THAT(page.getApaText(), testing::StartsWith("Dwell on class face differed by group, F(1, "));
  EXPECT_EQ(waitForWidget<TableView>(page.window)->getTable().rows.size(), 3);
  saveScreenshot(page.window, "statistics-interaction");
  setDarkTheme(true);
  saveScreenshot(page.window, "statistics-interaction-dark");
  setDarkTheme(false);
  page.selectEntry("Second variable", "twin");
  EXPECT_FALSE(waitForWidget<FigureView>(page.window, "contrast")->getFigure());
  EXPECT_FALSE(page.window.findChild<QLabel*>("APA text")->isVisible());
  EXPECT_FALSE(waitForWidget<QPushButton>(page.window, "Add to report")->isEnabled());
  saveScreenshot(page.window, "statistics-confounded");
  page.selectEntry("Second variable", "No variable");
  for (const auto& [measure, expected_text] :
       {std::pair("Transition matrix", "face → cup"), std::pair("Time course of looks", "from 0 to "),
        std::pair("Heat map", "Gaze density differed by group"), std::pair("scanmatch", "were more similar within")}) {
    page.selectEntry("Measure", measure);
    EXPECT_THAT(page.getApaText(), testing::HasSubstr(expected_text));
    EXPECT_TRUE(waitForWidget<FigureView>(page.window, "contrast")->getFigure()) << measure;
  }
}

TEST(StatisticsPage, RemembersTheContrastsOfTheReport) {
  const TemporaryDirectory temporary_directory;
  const StudyLayout study{writeGroupStudy(temporary_directory.getPath())};
  {
    StatisticsWindow page(study.root);
    page.selectEntry("First variable", "twin");
    page.selectEntry("Measure", "Heat map");
    page.selectEntry("Image", "3.png");
    clickButton(page.window, "Add to report");
    waitUntilIdle(page.jobs);
  }
  ASSERT_EQ(analysis::readSavedContrasts(study).size(), 1);
  EXPECT_THAT(analysis::readSavedContrasts(study)[0].scope.images, testing::ElementsAre("3.png"));
  StatisticsWindow page(study.root);
  EXPECT_THAT(page.getApaText(), testing::StartsWith("Gaze density differed by twin"));
  EXPECT_EQ(waitForWidget<QComboBox>(page.window, "Image")->currentText(), "3.png");
  EXPECT_EQ(waitForWidget<QPushButton>(page.window, "Add to report")->text(), "Remove from report");
  clickButton(page.window, "Add to report");
  waitUntilIdle(page.jobs);
  EXPECT_TRUE(analysis::readSavedContrasts(study).empty());
}

TEST(StatisticsPage, FindsTheTaskEffectsOfRealData) {
  SKIP_WITHOUT_SHARED_DATA();
  const TemporaryDirectory temporary_directory;
  runAndParseTable({"import", temporary_directory / "study", getSharedDataPath("scenes/winograd-tasks")});
  writeAtomically(temporary_directory / "study/view.json",
                  R"({"models": {"learned": false, "com": false, "combination": false}})");
  StatisticsWindow page(temporary_directory / "study");
  page.selectEntry("First variable", "task");
  page.selectEntry("AOIs", "person");
  for (const char* measure : {"Dwell", "Transition matrix", "Time course of looks", "Heat map", "scanmatch"}) {
    page.selectEntry("Measure", measure);
    EXPECT_THAT(page.getApaText(), testing::HasSubstr("p < .001")) << measure;
    saveScreenshot(page.window, QString("statistics-%1").arg(measure).toLower().replace(' ', '-'));
  }
}

}  // namespace
}  // namespace gazewright::app
