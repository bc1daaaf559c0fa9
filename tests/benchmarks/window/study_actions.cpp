#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QPushButton>
#include <QTest>
#include <QWindow>
#include <format>

#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/theme.h"
#include "tests/app/support/gui_driver.h"
#include "tests/benchmarks/benchmark_studies.h"
#include "tests/benchmarks/window/actions.h"

namespace gazewright {
namespace {

void selectTimeWindow(TimingDriver& driver) {
  for (const double to_ms : {2500, 0})
    driver.timeButtonPress("Selection", "Apply",
                           [&](QWidget& dialog) { app::waitForWidget<QDoubleSpinBox>(dialog, "To")->setValue(to_ms); });
}

void selectScreen(TimingDriver& driver) {
  auto* screen_box = app::waitForWidget<QComboBox>(driver.getWindow(), "Screen");
  for (const char* name : {"Scene B", "Scene A"}) driver.timeStep(name, [&] { screen_box->setCurrentText(name); });
}

void selectModels(TimingDriver& driver) {
  for (const std::vector<std::string>& models : {std::vector<std::string>{"learned", "combination"}, {"learned"}})
    driver.timeButtonPress("Models", "Run", [&](QWidget& dialog) {
      app::waitForWidget<app::CheckList>(dialog, "models")->setCheckedNames(models);
    });
}

void writeReport(TimingDriver& driver) {
  driver.timeStep("report", [&] {
    app::openDialog(driver.getWindow(), "Report", [&](QWidget& dialog) {
      setText(dialog, "Folder", driver.getTemporaryPath("report"));
      app::clickButton(dialog, "Write");
    });
    QPushButton* open_button = app::waitForWidget<QPushButton>(driver.getWindow(), "Open");
    while (!open_button->isEnabled()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    open_button->window()->close();
  });
}

void exportStudy(TimingDriver& driver) {
  for (const int format : {0, 1}) {
    driver.timeButtonPress("Export…", "Export", [&](QWidget& dialog) {
      app::waitForWidget<QComboBox>(dialog, "Format")->setCurrentIndex(format);
      setText(dialog, "Folder", driver.getTemporaryPath(QString::number(format)));
      app::clickButton(dialog, "Simulated subjects too");
    });
  }
}

void exportSamples(TimingDriver& driver) {
  app::acceptNextFileDialog(driver.getTemporaryPath("samples.csv"));
  driver.timeButtonPress("Export samples");
}

// Measures from the dialog to the subject's first screen, and back to the study. The rest of a run is paced by the
// subject.
void startAndStopRun(TimingDriver& driver) {
  QTimer poll_timer;
  QObject::connect(&poll_timer, &QTimer::timeout, [&] {
    for (QWindow* window : QApplication::topLevelWindows()) {
      if (window->objectName() == "subject" && window->isExposed()) window->close();
    }
  });
  poll_timer.start(20);
  driver.timeButtonPress("Run a subject", "Start", [](QWidget& dialog) {
    setText(dialog, "Subject", "brief");
    auto* source = app::waitForWidget<QComboBox>(dialog, "Source");
    source->setCurrentIndex(source->findData("virtual"));
  });
}

void importFromDirectory(TimingDriver& driver, const Path& directory, const TimingDriver::DialogFiller& fill_dialog) {
  driver.timeButtonPress("Import", "Import", [&](QWidget& dialog) {
    setText(dialog, "Into the study", driver.getTemporaryPath("imported"));
    app::acceptNextFileDialog(app::pathToQString(directory));
    app::clickButton(dialog, "Add a folder");
    if (fill_dialog) fill_dialog(dialog);
  });
}

void mapColumns(TimingDriver& driver) {
  std::string table = "clock,across,down\n";
  for (int row = 0; row < 100'000; ++row) table += std::format("{},{},{}\n", 2 * row, row / 150 % 900, row / 150 % 700);
  writeAtomically(driver.getTemporaryPath("gaze.csv").toStdString(), table);
  driver.timeButtonPress("Import", "Cancel", [&](QWidget& dialog) {
    for (const auto& [button, file] : {std::pair("Add files", "gaze.csv"),
                                       {"Save the mapping", "mapping.toml"},
                                       {"Load a mapping", "mapping.toml"}}) {
      app::acceptNextFileDialog(driver.getTemporaryPath(file));
      app::clickButton(dialog, button);
    }
  });
}

void importRecordings(TimingDriver& driver) {
  const auto directory = getSharedDataPath("formats/eyelink/reading");
  if (!std::filesystem::exists(directory)) return driver.setError(kMissingDataMessage);
  importFromDirectory(driver, directory, [](QWidget& dialog) {
    app::waitForWidget<QDoubleSpinBox>(dialog, "Width of the lit area")->setValue(376);
    app::waitForWidget<QDoubleSpinBox>(dialog, "Height of the lit area")->setValue(301);
    app::waitForWidget<QDoubleSpinBox>(dialog, "Distance from the eye")->setValue(700);
  });
}

}  // namespace

std::vector<WindowAction> makeStudyActions(std::string_view study) {
  std::vector<WindowAction> actions{{"choose a time window", "Scanpaths", selectTimeWindow},
                                    {"choose models", "Scanpaths", selectModels},
                                    {"write the report", "Scanpaths", writeReport},
                                    {"export the study", "Scanpaths", exportStudy},
                                    {"export the samples", "Recordings", exportSamples}};
  if (study.starts_with("paper")) {
    actions.push_back({"choose a screen", "Scanpaths", selectScreen});
    actions.push_back({"start and stop a run", "Scanpaths", startAndStopRun});
  } else {
    actions.push_back({"import and open", "Scanpaths", [study](TimingDriver& driver) {
                         importFromDirectory(driver, getBenchmarkDataset(study).value(), {});
                       }});
  }
  return actions;
}

std::vector<WindowAction> makeStartActions() {
  return {{"demo study", "", [](TimingDriver& driver) { driver.timeButtonPress("Demo study"); }},
          {"new study", "", [](TimingDriver& driver) { driver.timeButtonPress("New study", "Create"); }},
          {"map a table's columns", "", mapColumns},
          {"import recordings", "", importRecordings}};
}

}  // namespace gazewright
