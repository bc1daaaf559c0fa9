#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QImage>
#include <QPainter>
#include <QSpinBox>
#include <QTableView>
#include <format>
#include <string>
#include <vector>

#include "app/controller/design/screen_edits.h"
#include "app/gui/widgets/controls.h"
#include "core/storage/images.h"
#include "core/storage/study_files.h"
#include "tests/app/support/gui_driver.h"
#include "tests/benchmarks/window/actions.h"

namespace gazewright {
namespace {

constexpr int kDesignTrialCount = 2000;

void writeDesignImage(const Path& path, int index) {
  QImage image(1920, 1080, QImage::Format_RGB32);
  image.fill(Qt::gray);
  QPainter(&image).fillRect(100 + 20 * index, 400, 200, 200, Qt::red);
  writeImage(path, image);
}

// Each of 500 items occurs in four conditions. Every trial has two images of its own, which are copies of two files.
Path writeLargeDesign(const Path& directory) {
  const StudyLayout study{directory / "design"};
  StudySettings settings{.screen = ScreenGeometry(), .protocol = ProtocolSettings::makeDefault(Task::Custom)};
  using enum app::ScreenKind;
  for (const app::ScreenKind kind : {Fixation, Flicker, Rating, Feedback})
    settings.protocol.screens.push_back(app::makeScreen(kind, Language::English));
  settings.protocol.max_run_length = 3;
  settings.protocol.max_run_column = "load";
  writeSettings(study, settings);
  std::filesystem::create_directories(study.getStimuliDirectory());
  writeDesignImage(directory / "a.png", 0);
  writeDesignImage(directory / "b.png", 1);
  std::vector<Trial> trials(kDesignTrialCount);
  for (int index = 0; Trial& trial : trials) {
    trial = {.number = index + 1,
             .scene_a = std::format("{}a.png", index),
             .scene_b = std::format("{}b.png", index),
             .variables = {{"item", std::to_string(index / 4)},
                           {"load", index % 2 == 0 ? "low" : "high"},
                           {"cue", index % 4 < 2 ? "valid" : "invalid"},
                           {"correct_key", "y"}}};
    std::filesystem::copy_file(directory / "a.png", study.getStimuliDirectory() / trial.scene_a);
    std::filesystem::copy_file(directory / "b.png", study.getStimuliDirectory() / trial.scene_b);
    ++index;
  }
  writeTrials(study, trials);
  return study.root;
}

const Path& getLargeDesign() {
  static const TemporaryDirectory directory;
  static const Path study = writeLargeDesign(directory.getPath());
  return study;
}

// A study without sessions opens on the Design page, and the step ends with its preview and its check.
void openLargeDesign(TimingDriver& driver) {
  const Path& study = getLargeDesign();
  driver.timeStep("open", [&] { driver.getWindow().openStudy(study); });
  driver.timeStep("trials", [&] { app::openTab(driver.getWindow(), "Trials"); });
}

void showDesignTab(TimingDriver& driver, const QString& title) {
  if (!driver.getWindow().windowTitle().startsWith("design ")) driver.getWindow().openStudy(getLargeDesign());
  driver.waitUntilIdle();
  app::openPage(driver.getWindow(), "Design");
  app::openTab(driver.getWindow(), title);
}

void visitDesignTabs(TimingDriver& driver) {
  showDesignTab(driver, "Screens");
  for (const char* title : {"Trials", "Order and blocks", "Texts", "Calibration", "Camera", "Analysis", "Screens"})
    driver.timeStep(title, [&] { app::openTab(driver.getWindow(), title); });
}

// A step that edits includes the 300 ms after which the edit is saved.
void editDesignScreens(TimingDriver& driver) {
  showDesignTab(driver, "Screens");
  const QWidget& window = driver.getWindow();
  driver.timeStep("another trial", [&] { app::waitForWidget<QSpinBox>(window, "Previewed row")->setValue(1500); });
  driver.timeStep("add a screen", [&] { app::triggerMenuEntry(window, "Add screen", "Blank"); });
  driver.timeStep("set a value",
                  [&] { app::waitForWidget<QComboBox>(window, "Duration or timeout (ms)")->setEditText("750"); });
  for (int step_count = 0; step_count < 2; ++step_count) driver.timeButtonPress("Undo");
}

void editDesignTrials(TimingDriver& driver) {
  showDesignTab(driver, "Trials");
  std::string table = "delay_ms\tside\n";
  for (int row = 0; row < kDesignTrialCount; ++row) table += std::format("{}\t{}\n", 100 * (row % 5), row % 2);
  QApplication::clipboard()->setText(app::toQString(table));
  driver.timeButtonPress("Paste table");
  driver.timeStep("set a cell", [&] {
    QAbstractItemModel* model = app::waitForWidget<QTableView>(driver.getWindow(), "trials")->model();
    model->setData(model->index(0, model->columnCount() - 1), "2");
  });
  driver.timeButtonPress("Counterbalance", "Make lists", [](QWidget& dialog) {
    app::waitForWidget<app::CheckList>(dialog, "conditions")->setCheckedNames({"load", "cue"});
  });
  for (int step_count = 0; step_count < 3; ++step_count) driver.timeButtonPress("Undo");
}

void addDesignImages(TimingDriver& driver) {
  showDesignTab(driver, "Trials");
  QString paths;
  for (int index = 0; index < 40; ++index) {
    const QString path = driver.getTemporaryPath(QString("new%1.png").arg(index));
    writeDesignImage(path.toStdString(), index);
    paths += '"' + path + "\" ";
  }
  driver.timeStep("add", [&] { app::addImagesInEditor(driver.getWindow(), paths, "scene_a, scene_b"); });
  driver.timeButtonPress("Undo");
}

}  // namespace

std::vector<WindowAction> makeDesignActions() {
  return {{"open a design of 2000 trials", "", openLargeDesign},
          {"tabs of a design of 2000 trials", "", visitDesignTabs},
          {"edit the screens of 2000 trials", "", editDesignScreens},
          {"edit a table of 2000 trials", "", editDesignTrials},
          {"add 20 pairs of images", "", addDesignImages}};
}

}  // namespace gazewright
