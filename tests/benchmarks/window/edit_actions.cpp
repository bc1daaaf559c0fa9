#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>
#include <format>

#include "app/gui/widgets/figure_view.h"
#include "tests/app/support/gui_driver.h"
#include "tests/benchmarks/benchmark_studies.h"
#include "tests/benchmarks/window/actions.h"
#include "tests/support/program.h"

namespace gazewright {
namespace {

void enterReason(QWidget& dialog) { setText(dialog, "Reason", "timing"); }

void editAois(TimingDriver& driver) {
  auto* canvas = app::waitForWidget<app::SceneView>(driver.getWindow(), "canvas");
  driver.timeButtonPress("Ellipse");
  driver.timeStep("draw", [&] { app::dragMouse(*canvas, {150, 200}, {250, 260}); });
  driver.timeStep("move", [&] { app::dragMouse(*canvas, {200, 230}, {230, 250}); });
  driver.timeStep("rename", [&] { app::enterText(driver.getWindow(), "Name", "timing"); });
  driver.timeButtonPress("Copy AOIs to", "Copy", [](QWidget& dialog) { app::clickButton(dialog, "All"); });
  driver.timeButtonPress("Delete");
  driver.timeButtonPress("Undo");
  driver.timeButtonPress("Redo");
  for (int undo_count = 0; undo_count < 5; ++undo_count) driver.timeButtonPress("Undo");
}

void excludeByRule(TimingDriver& driver) {
  driver.timeButtonPress("Rules", "Apply", [](QWidget& dialog) {
    app::waitForWidget<QDoubleSpinBox>(dialog, "Fewer fixations than")->setValue(5);
    setText(dialog, "fixations", "timing");
  });
  driver.timeButtonPress("Undo");
}

void applyManualCorrections(TimingDriver& driver) {
  driver.timeStep("select a subject",
                  [&] { app::waitForWidget<QTableView>(driver.getWindow(), "grid")->selectRow(1); });
  driver.timeButtonPress("Exclude", "Exclude", enterReason);
  driver.timeButtonPress("Keep", "Keep", enterReason);
  driver.timeButtonPress("Correct drift", "Apply", [](QWidget& dialog) {
    app::waitForWidget<QDoubleSpinBox>(dialog, "Right")->setValue(3);
    enterReason(dialog);
  });
  driver.timeButtonPress("Take back");
}

void assignClass(TimingDriver& driver) {
  driver.timeStep("select all", [&] { app::waitForWidget<QTreeWidget>(driver.getWindow(), "classes")->selectAll(); });
  app::waitForWidget<QComboBox>(driver.getWindow(), "class")->setCurrentText("timing");
  driver.timeButtonPress("Assign");
}

void importClassTable(TimingDriver& driver) {
  std::string table = "image,class\n";
  const auto* images = app::waitForWidget<QTreeWidget>(driver.getWindow(), "classes");
  for (int row = 0; row < images->topLevelItemCount(); ++row)
    table += std::format("{},timing\n", images->topLevelItem(row)->text(0).toStdString());
  const QString file = driver.getTemporaryPath("classes.csv");
  writeAtomically(file.toStdString(), table);
  app::acceptNextFileDialog(file);
  driver.timeButtonPress("Read classes from a table");
}

// The model is a table of seven points per image.
void addAndRemoveModel(TimingDriver& driver) {
  app::openPage(driver.getWindow(), "Scanpaths");
  std::string table = "image,x_px,y_px\n";
  const auto* images = app::waitForWidget<QListWidget>(driver.getWindow(), "images");
  for (int row = 0; row < images->count(); ++row) {
    for (int point = 1; point <= 7; ++point)
      table += std::format("{},{},{}\n", images->item(row)->text().toStdString(), 90 * point, 70 * point);
  }
  const QString file = driver.getTemporaryPath("diagonal.csv");
  writeAtomically(file.toStdString(), table);
  app::openPage(driver.getWindow(), "Fit or add");
  driver.timeButtonPress("Add a model", "Add", [&](QWidget& dialog) { setText(dialog, "Or a file", file); });
  app::waitForWidget<QListWidget>(driver.getWindow(), "external")->setCurrentRow(0);
  driver.timeButtonPress("Remove", "Delete");
}

// The timing includes reanalysing the study with the fitted weights.
auto makeFitAction(const char* button) {
  return [button](TimingDriver& driver) {
    driver.timeButtonPress(button);
    app::waitForWidget<QDialog>(driver.getWindow(), "fit")->close();
  };
}

void recalibrateAndDeleteSubject(TimingDriver& driver, std::string_view study) {
  runAndParseTable(
      {"run", getBenchmarkStudy(study).value(), "--subject", "passing", "--source", "virtual", "--headless"});
  driver.timeButtonPress("Reload");
  driver.timeButtonPress("Calibrate again", "Apply", [](QWidget& dialog) {
    app::waitForWidget<QComboBox>(dialog, "Session")->setCurrentText("passing, sitting 1");
    enterReason(dialog);
  });
  app::openPage(driver.getWindow(), "Subjects");
  auto* grid = app::waitForWidget<QTableView>(driver.getWindow(), "subject grid");
  const QAbstractItemModel& model = *grid->model();
  grid->setCurrentIndex(model.match(model.index(0, 0), Qt::DisplayRole, "passing").value(0));
  driver.timeButtonPress("Delete subject", "Delete", [](QWidget& dialog) { setText(dialog, "Subject", "passing"); });
}

}  // namespace

std::vector<WindowAction> makeEditActions(std::string_view study) {
  std::vector<WindowAction> actions{{"edit AOIs", "AOIs", editAois},
                                    {"exclude by a rule", "Quality", excludeByRule},
                                    {"exclude and shift by hand", "Quality", applyManualCorrections},
                                    {"add and remove a model", "Fit or add", addAndRemoveModel},
                                    {"fit com", "Attention", makeFitAction("Fit")},
                                    {"fit combination", "Combination", makeFitAction("Fit to this study")},
                                    {"fit learned", "Fit or add", makeFitAction("Fit to this study")},
                                    {"put all images in a class", "Combination", assignClass},
                                    {"read classes from a table", "Combination", importClassTable}};
  if (study.starts_with("paper")) {
    actions.push_back({"calibrate again and forget", "Recordings",
                       [study](TimingDriver& driver) { recalibrateAndDeleteSubject(driver, study); }});
  }
  return actions;
}

}  // namespace gazewright
