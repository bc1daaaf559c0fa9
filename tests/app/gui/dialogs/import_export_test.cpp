#include <gmock/gmock.h>

#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <format>

#include "app/gui/main_window.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;

void dropPath(QWidget& window, const Path& path) {
  QMimeData mime_data;
  mime_data.setUrls({QUrl::fromLocalFile(path.c_str())});
  QDragEnterEvent enter_event({9, 9}, Qt::CopyAction, &mime_data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter_event);
  QDropEvent drop_event({9, 9}, Qt::CopyAction, &mime_data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &drop_event);
}

// Drops `path` on a new window, completes the import dialog with `fill_dialog`, and returns the study that the window
// opens.
Study importByDragAndDrop(const Path& path, const Path& study, const std::function<void(QWidget&)>& fill_dialog) {
  MainWindow window;
  window.show();
  handleNextDialog([&](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "Into the study")->setText(study.c_str());
    waitForWidget<QLabel>(dialog, "Problems");
    EXPECT_FALSE(waitForWidget<QPushButton>(dialog, "Import")->isEnabled());
    saveScreenshot(dialog, QString("import-%1-asks").arg(study.filename().c_str()));
    fill_dialog(dialog);
    waitForWidget<QDoubleSpinBox>(dialog, "Width of the lit area")->setValue(400);
    waitForWidget<QDoubleSpinBox>(dialog, "Height of the lit area")->setValue(300);
    waitForWidget<QDoubleSpinBox>(dialog, "Distance from the eye")->setValue(600);
    waitUntil("the preview", [&] { return waitForWidget<QPushButton>(dialog, "Import")->isEnabled(); });
    saveScreenshot(dialog, QString("import-%1").arg(study.filename().c_str()));
    clickButton(dialog, "Import");
  });
  dropPath(window, path);
  waitUntil("the study", [&] { return window.windowTitle().startsWith(study.filename().c_str()); });
  return loadStudy(study);
}

TEST(ImportDialog, MapsAndImportsDroppedTable) {
  const TemporaryDirectory temp_directory;
  std::string csv_text = "clock;across;down\n";
  for (int i = 0; i < 100; ++i) csv_text += std::format("0,{:02};{};200\n", i, i < 50 ? 100 : 500);
  const Study study =
      importByDragAndDrop(temp_directory.writeFile("p1.csv", csv_text), temp_directory / "table", [](QWidget& dialog) {
        for (const auto& [key, value] :
             {std::pair("time", "clock"), {"x", "across"}, {"y", "down"}, {"time_unit", "s"}}) {
          auto* box = waitForWidget<QComboBox>(dialog, key);
          ASSERT_GE(box->findText(value), 0);
          Q_EMIT box->textActivated(value);
        }
        waitForWidget<QDoubleSpinBox>(dialog, "Width")->setValue(800);
        waitForWidget<QDoubleSpinBox>(dialog, "Height")->setValue(600);
      });
  const auto& fixations = study.sessions.at(0).viewings.at(0).fixations;
  ASSERT_EQ(fixations.size(), 2);
  EXPECT_NEAR(fixations[1].position_px.x, 500, 1e-3);
}

TEST(ImportDialog, ShowsMappingAndUnusedColumns) {
  const TemporaryDirectory temp_directory;
  std::string csv_text = "time_ms,gaze_x,gaze_y,voltage\n";
  for (int i = 0; i < 100; ++i) csv_text += std::format("{},100,200,{}\n", 10 * i, i * 7 % 13);
  importByDragAndDrop(temp_directory.writeFile("p1.csv", csv_text), temp_directory / "mapped", [](QWidget& dialog) {
    EXPECT_THAT(waitForWidget<QLabel>(dialog, "Mapping summary")->text().toStdString(),
                testing::AllOf(HasSubstr("x=gaze_x"), HasSubstr("Not used: voltage.")));
    waitForWidget<QDoubleSpinBox>(dialog, "Width")->setValue(800);
    waitForWidget<QDoubleSpinBox>(dialog, "Height")->setValue(600);
  });
}

TEST(ImportDialog, EyelinkImportRequiresOnlyScreenDimensions) {
  SKIP_WITHOUT_SHARED_DATA();
  const TemporaryDirectory temp_directory;
  EXPECT_EQ(
      importByDragAndDrop(getSharedDataPath("formats/eyelink/reading"), temp_directory / "reading", [](QWidget&) {})
          .sessions.size(),
      3);
}

TEST(ImportCommands, InspectReadsFileThatImportRejects) {
  const TemporaryDirectory temp_directory;
  const Path file = temp_directory.writeFile(
      "a.asc", "START\t1 \tLEFT\tSAMPLES\nSAMPLES\tHREF\tLEFT\n1\t-36.0\t-16.0\t829.0\nEND\t2\n");
  EXPECT_THAT(runProgram({"inspect", file}).out, HasSubstr("\"samples\": 1,"));
  const ProgramResult import_result = runProgram({"import", temp_directory / "study", file});
  EXPECT_EQ(import_result.exit_code, 1);
  EXPECT_THAT(import_result.err, HasSubstr("HREF"));
  EXPECT_EQ(runProgram({"inspect", file, "--map", "origin=middle"}).exit_code, 2);
}

TEST(ImportCommands, BidsAndDatasetExportsRoundTrip) {
  const TemporaryDirectory temp_directory;
  const Path study = writeShortStudy(temp_directory / "study").root;
  for (const char* subject : {"s1", "s2"})
    runAndParseTable({"run", study, "--subject", subject, "--source", "virtual", "--headless"});
  runAndParseTable({"export", study, "--bids", temp_directory / "bids", "--keep-ids"});
  runAndParseTable({"export", study, "--dataset", temp_directory / "dataset"});
  for (const char* format_name : {"bids", "dataset"})
    runAndParseTable({"import", temp_directory / "back" / format_name, temp_directory / format_name});
  const auto export_table = [](const Path& study_directory, const char* name) {
    return runAndParseTable({"export", study_directory, "--table", name});
  };
  for (const char* name : {"fixations", "trials", "quality", "validation", "aois"}) {
    EXPECT_EQ(export_table(temp_directory / "back/bids", name), export_table(study, name)) << name;
  }
  EXPECT_EQ(export_table(temp_directory / "back/dataset", "transitions"), export_table(study, "transitions"));
  const auto compare_scanpaths = [](const Path& study_directory) {
    return runAndParseTable({"compare", study_directory, "--metrics", "sp,mpd-object"});
  };
  EXPECT_EQ(compare_scanpaths(temp_directory / "back/dataset"), compare_scanpaths(study));
}

}  // namespace
}  // namespace gazewright::app
