#include <gmock/gmock.h>

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

#include "app/gui/widgets/table_view.h"
#include "tests/app/support/workspace_fixture.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

class LearnedPageTest : public WorkspaceTest {
 protected:
  void SetUp() override {
    openPage(window, "Fit or add");
    waitUntilIdle();
  }

  void addExternalModel(const Path& map_directory) {
    handleNextDialog([&](QWidget& dialog) {
      waitForWidget<QLineEdit>(dialog, "Folder of maps")->setText(pathToQString(map_directory));
      saveScreenshot(dialog, "learned-add");
      clickButton(dialog, "Add");
    });
    clickButton(window, "Add a model");
    waitUntilIdle();
  }
};

TEST_F(LearnedPageTest, CorruptWeightsDisableOnlyAffectedModel) {
  writeAtomically(study / "models/learned.json", "{");
  controller.reloadStudy();
  openPage(window, "Sp");
  waitUntilIdle();
  EXPECT_THAT(waitForWidget<QLabel>(window, "notice")->text().toStdString(),
              testing::HasSubstr("The model learned was not run"));
  std::vector<Cell> predictors;
  for (const auto& row : waitForWidget<TableView>(window)->getTable().rows) predictors.push_back(row.front());
  EXPECT_THAT(predictors, testing::Contains(Cell("centre")));
  EXPECT_THAT(predictors, testing::Not(testing::Contains(Cell("learned"))));
}

TEST_F(LearnedPageTest, AddsRanksAndRemovesExternalMaps) {
  addExternalModel(temp_directory.getPath());
  EXPECT_THAT(waitForWidget<QLabel>(window, "error")->text().toStdString(), testing::HasSubstr("is missing"));
  runAndParseTable({"predict", study, "--model", "ipa:15", "--maps", temp_directory / "redness"});
  addExternalModel(temp_directory / "redness");
  auto* list = waitForWidget<QListWidget>(window, "external");
  ASSERT_EQ(list->count(), 1);
  saveScreenshot(window, "learned-page");
  openPage(window, "Sp");
  waitUntilIdle();
  const Table& table = waitForWidget<TableView>(window)->getTable();
  EXPECT_EQ(std::ranges::count(table.rows, Cell("redness"), [](const auto& row) { return row[0]; }), 1);
  openPage(window, "Leaderboard");
  waitUntilIdle();
  saveScreenshot(window, "learned-leaderboard");
  EXPECT_EQ(runAndParseTable({"predict", study, "--model", "redness"}),
            runAndParseTable({"predict", study, "--model", temp_directory / "redness"}));

  openPage(window, "Fit or add");
  list->setCurrentRow(0);
  handleNextDialog([](QWidget& dialog) { clickButton(dialog, "Delete"); });
  clickButton(window, "Remove");
  waitUntilIdle();
  EXPECT_EQ(list->count(), 0);
  EXPECT_EQ(runProgram({"predict", study, "--model", "redness"}).exit_code, 2);
}

TEST_F(LearnedPageTest, FitsLearnedModel) {
  EXPECT_TRUE(waitForWidget<QLabel>(window, "source")->text().contains("shipped"));
  clickButton(window, "Fit to this study");
  waitUntilIdle();
  auto* dialog = waitForWidget<QDialog>(window, "fit");
  EXPECT_EQ(waitForWidget<TableView>(*dialog)->getTable().rows.at(0).at(1), Cell(8));
  saveScreenshot(*dialog, "learned-fit");
  dialog->close();
  EXPECT_EQ(waitForWidget<QLabel>(window, "source")->text().toStdString(),
            "It has this study's weights, from 8 images.");
}

}  // namespace
}  // namespace gazewright::app
