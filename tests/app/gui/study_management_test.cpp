#include <gmock/gmock.h>

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QStatusBar>
#include <QTableView>
#include <QTest>
#include <QTimer>
#include <memory>

#include "app/controller/view_file.h"
#include "app/gui/main_window.h"
#include "app/gui/run/screen_painter.h"
#include "app/gui/widgets/controls.h"
#include "experiment/runner/run.h"
#include "tests/app/support/gui_driver.h"
#include "tests/experiment/scripted_rig.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

class StudyManagementTest : public testing::Test {
 protected:
  StudyManagementTest() {
    for (const char* subject : {"s10", "s2", "s1"}) recordSubject(study.root, subject);
    // Without a model, the analysis is quick.
    writeAtomically(study.root / "view.json", R"({"models": {"learned": false}})");
  }

  static void recordSubject(const Path& directory, const std::string& subject) {
    experiment::ScriptedRig rig;
    experiment::Run({.study = directory, .subject = subject, .source = "mouse"}).executeOnDisplay(rig);
  }

  void openWindow() {
    window = std::make_unique<MainWindow>();
    window->show();
    window->activateWindow();
    window->openStudy(study.root);
    waitUntilIdle();
  }

  void waitUntilIdle() const {
    waitUntil("the window", [&] { return !window->isBusy(); });
  }

  QTableView* openSubjectsPage() {
    openWindow();
    openPage(*window, "Subjects");
    return waitForWidget<QTableView>(*window, "subject grid");
  }

  void triggerMenuAction(const QString& text, const std::function<void(QWidget&)>& fill_dialog) const {
    handleNextDialog(fill_dialog);
    for (QAction* action : window->findChildren<QAction*>()) {
      if (action->text() == text) action->trigger();
    }
    waitUntilIdle();
  }

  [[nodiscard]] std::string readSubjectsFile() const {
    waitUntilIdle();
    return readText(study.getSubjectsPath());
  }

  TemporaryDirectory temp_directory;
  StudyLayout study = writeShortStudy(temp_directory / "study");
  std::unique_ptr<MainWindow> window;
};

TEST_F(StudyManagementTest, EditsPastesAndUndoesSubjectVariables) {
  QTableView* grid = openSubjectsPage();
  EXPECT_EQ(getRowText(*grid, 2), "s10|1|mouse|yes|2");
  for (const char* name : {"group", "age"}) {
    openDialog(*window, "Add variable", [&](QWidget& dialog) { enterText(dialog, "Name", name); });
    waitUntilIdle();
  }
  grid->setCurrentIndex(grid->model()->index(0, 5));
  QApplication::clipboard()->setText("control\t24\npatient\t\ncontrol\t31\n");
  QTest::keySequence(grid, QKeySequence::Paste);
  grid->setCurrentIndex(grid->model()->index(1, 6));
  QTest::keyClick(grid, Qt::Key_2);
  auto* cell_editor = waitForWidget<QLineEdit>(*grid);
  waitUntilIdle();  // Saving the paste must not reset the open editor.
  QTest::keyClick(cell_editor, Qt::Key_7);
  QTest::keyClick(cell_editor, Qt::Key_Return);
  waitUntil("the commit", [&] { return getRowText(*grid, 1).ends_with("27"); });
  const std::string expected_csv = "subject,group,age\ns1,control,24\ns2,patient,27\ns10,control,31\n";
  EXPECT_EQ(readSubjectsFile(), expected_csv);
  EXPECT_EQ(grid->currentIndex().row(), 2);
  saveScreenshot(*window, "subjects");

  grid->setCurrentIndex(grid->model()->index(1, 5));
  EXPECT_THAT(captureError([&] { QTest::keySequence(grid, QKeySequence::Paste); }), testing::HasSubstr("3 rows"));
  openDialog(*window, "Rename variable", [](QWidget& dialog) { enterText(dialog, "Name", "cohort"); });
  EXPECT_THAT(readSubjectsFile(), testing::StartsWith("subject,cohort,age\ns1,control,24\n"));
  grid->setCurrentIndex(grid->model()->index(0, 5));
  clickButton(*window, "Remove variable");
  EXPECT_EQ(readSubjectsFile(), "subject,age\ns1,24\ns2,27\ns10,31\n");
  clickButton(*window, "Undo");
  clickButton(*window, "Undo");
  EXPECT_EQ(readSubjectsFile(), expected_csv);
  EXPECT_EQ(getRowText(*grid, 2), "s10|1|mouse|yes|2|control|31");
}

TEST_F(StudyManagementTest, DeleteSubjectNamesFittedModels) {
  writeAtomically(study.getModelsDirectory() / "learned.json", "{}");
  writeAtomically(study.getSubjectsPath(), "subject,group\ns2,a\ns1,b\n");
  QTableView* grid = openSubjectsPage();
  EXPECT_FALSE(waitForWidget<QPushButton>(*window, "Delete subject")->isEnabled());
  grid->setCurrentIndex(grid->model()->index(1, 0));
  openDialog(*window, "Delete subject", [](QWidget& dialog) {
    EXPECT_TRUE(waitForWidget<QLabel>(dialog, "fitted models")->text().contains("learned.json"));
    saveScreenshot(dialog, "delete subject");
    waitForWidget<QLineEdit>(dialog, "Subject")->setText("s1");
    EXPECT_THAT(captureError([&] { clickButton(dialog, "Delete"); }), testing::HasSubstr("expected \"s2\""));
    enterText(dialog, "Subject", "s2");
  });
  EXPECT_EQ(readSubjectsFile(), "subject,group\ns1,b\n");
  EXPECT_EQ(grid->model()->rowCount(), 2);
  EXPECT_TRUE(window->statusBar()->currentMessage().contains("learned.json"));
  EXPECT_FALSE(std::filesystem::exists(study.getModelsDirectory() / "learned.json"));
}

TEST_F(StudyManagementTest, MergesAnotherCopy) {
  const StudyLayout other{temp_directory / "other"};
  std::filesystem::copy(study.root, other.root, std::filesystem::copy_options::recursive);
  recordSubject(other.root, "s3");
  writeAtomically(other.getSubjectsPath(), "subject,site\ns3,north\n");
  const QTableView* grid = openSubjectsPage();
  triggerMenuAction("&Merge…", [&](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "Other copy")->setText(pathToQString(study.root));
    EXPECT_THAT(captureError([&] { clickButton(dialog, "Merge"); }), testing::HasSubstr("the open study"));
    saveScreenshot(dialog, "merge");
    enterText(dialog, "Other copy", pathToQString(other.root));
  });
  EXPECT_EQ(grid->model()->rowCount(), 4);
  EXPECT_EQ(getRowText(*grid, 2), "s3|1|mouse|yes|2|north");
}

TEST_F(StudyManagementTest, RemembersSelectionAndModelsWithoutSubjectIds) {
  openWindow();
  auto* screen_box = waitForWidget<QComboBox>(*window, "Screen");
  ASSERT_EQ(screen_box->count(), 3);
  screen_box->setCurrentText("Scene B");
  openDialog(*window, "Selection", [](QWidget& dialog) {
    waitForWidget<QDoubleSpinBox>(dialog, "To")->setValue(900);
    waitForWidget<CheckList>(dialog, "subjects")->setCheckedNames({"s10"});
    clickButton(dialog, "Apply");
  });
  openDialog(*window, "Models", [](QWidget& dialog) {
    waitForWidget<CheckList>(dialog, "models")->setCheckedNames({"ipa:1"});
    clickButton(dialog, "Run");
  });
  window.reset();
  EXPECT_THAT(readText(study.root / "view.json"), testing::Not(testing::HasSubstr("s10")));

  openWindow();
  EXPECT_EQ(waitForWidget<QComboBox>(*window, "Screen")->currentText(), "Scene B");
  EXPECT_TRUE(waitForWidget<QLabel>(*window, "notice")->text().contains("900 ms"));
  EXPECT_EQ(waitForWidget<CheckList>(*window, "subjects")->count(), 1);
  openDialog(*window, "Models", [](QWidget& dialog) {
    EXPECT_THAT(waitForWidget<CheckList>(dialog, "models")->getCheckedNames(), testing::ElementsAre("ipa:1"));
    clickButton(dialog, "Cancel");
  });
}

TEST_F(StudyManagementTest, UnusableViewFileDoesNotFailStudy) {
  std::filesystem::remove(study.root / "view.json");
  std::filesystem::create_directory(study.root / "view.json");
  openWindow();
  EXPECT_TRUE(window->statusBar()->currentMessage().contains("not restored"));
  waitForWidget<QComboBox>(*window, "Screen")->setCurrentText("Distractor");
  waitUntil("the message", [&] { return window->statusBar()->currentMessage().contains("this window only"); });
  waitUntilIdle();
  EXPECT_EQ(waitForWidget<QListWidget>(*window, "images")->item(0)->text(), "grey.png");
}

TEST_F(StudyManagementTest, ViewFileMergesWindowsAndNeverMigrates) {
  const Study loaded_study = loadStudy(study.root);
  writeAtomically(study.getSettingsPath(), "format_version = 1\n");
  const analysis::AnalysisOptions original = readViewFile(loaded_study);
  analysis::AnalysisOptions first = original;
  analysis::AnalysisOptions second = original;
  first.seed = 7;
  second.selection.from_ms = 100;
  updateViewFile(loaded_study, original, first);
  updateViewFile(loaded_study, original, second);
  EXPECT_EQ(readViewFile(loaded_study).seed, 7);
  EXPECT_EQ(readViewFile(loaded_study).selection.from_ms, 100);
  EXPECT_EQ(readFormatVersion(study), 1);
}

TEST_F(StudyManagementTest, QualityPreviewsViewingOfMissingImage) {
  std::filesystem::remove(study.getStimuliDirectory() / "1a.png");
  openWindow();
  openPage(*window, "Quality");
  waitUntilIdle();
  auto* grid = waitForWidget<QTableView>(*window, "grid");
  grid->setCurrentIndex(grid->model()->index(0, 0));
  waitUntilIdle();
  EXPECT_TRUE(waitForWidget<QLabel>(*window, "notice")->text().contains("1a.png"));
  const Scene* scene = waitForWidget<SceneView>(*window)->getScene();
  ASSERT_TRUE(scene);
  EXPECT_EQ(scene->pyramid->size(), QSize(640, 480));
  saveScreenshot(*window, "missing image");
}

TEST_F(StudyManagementTest, ReportDialogRejectsDirectoryWithUserFiles) {
  const Path user_file = temp_directory.writeFile("thesis/index.html", "mine");
  openWindow();
  openDialog(*window, "Report", [&](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "Folder")->setText(pathToQString(user_file.parent_path()));
    EXPECT_THAT(captureError([&] { clickButton(dialog, "Write"); }), testing::HasSubstr("thesis"));
    clickButton(dialog, "Cancel");
  });
  EXPECT_EQ(readText(user_file), "mine");
}

TEST(PaintSubjectLayer, MaskCoversPlacementAtBackgroundBrightness) {
  const ScreenGeometry geometry{.size_px = {200, 160}};
  QImage image(200, 160, QImage::Format_RGB32);
  QPainter painter(&image);
  paintSubjectLayer(painter, {.background_grey = 100, .mask = Placement::fitToScreen({80, 80}, geometry.size_px)},
                    geometry);
  painter.end();
  EXPECT_EQ(qGray(image.pixel(19, 5)), 100);
  EXPECT_EQ(qGray(image.pixel(25, 5)), 112);
  EXPECT_EQ(qGray(image.pixel(35, 5)), 88);
}

}  // namespace
}  // namespace gazewright::app
