#include "app/gui/rig_check/rig_check_dialog.h"

#include <QDialog>
#include <QFileDialog>
#include <QHeaderView>
#include <string>

#include "app/controller/threads.h"
#include "app/gui/rig_check/rig_page.h"
#include "app/gui/run/gaze_source_selector.h"
#include "app/gui/run/monitor_fields.h"
#include "app/gui/widgets/table_view.h"
#include "core/base/text.h"
#include "core/storage/study_files.h"

namespace gazewright::app {
namespace {

// Returns the chosen monitor, or null if the user cancels.
QScreen* promptForRigCheck(QWidget* parent, experiment::RigCheckRequest& request) {
  QDialog dialog(parent);
  auto* form = new Form;
  form->addRow(
      makeLabel("Measures the monitor's timing, and the rate, precision and data loss of a gaze source while "
                "someone looks at a dot. No gaze is stored. Choose the mouse to check the monitor alone.",
                "caption"));
  form->addHeading("Gaze");
  new GazeSourceSelector(*form, request.settings.camera, request.settings.devices, request.settings.screen, &dialog);
  form->addBoolField("Calibrate first", request.should_calibrate)
      ->setToolTip("Clear this for an artificial eye, or to measure only the timing.");
  form->addNumberField("Duration", request.duration_s, {1, 600, " s"});
  const std::optional<ScreenGeometry> saved_geometry = request.settings.screen;
  const QComboBox* monitor_box = addMonitorFields(*form, request.settings.screen.emplace(), saved_geometry);
  const bool is_accepted = execDialog(dialog, "Check the rig", form, "Start", [&] {
    request.source = request.settings.camera.source;
    const experiment::RigCheck validated_check(request);
  });
  return is_accepted ? getSelectedMonitor(*monitor_box) : nullptr;
}

void showRigReport(QWidget* parent, const RigReport& report) {
  QDialog dialog(parent);
  dialog.setObjectName("rig check results");
  dialog.setWindowTitle("Rig check");
  auto* table_view = new TableView;
  table_view->setTable(makeFindingDisplayTable(experiment::evaluateRig(report.measurements)));
  table_view->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  table_view->setFocusPolicy(Qt::ClickFocus);
  QBoxLayout* column = makeColumn({makeLabel(toQString(report.formatSummary()), "title"), {table_view, 1}}, 8);
  for (const std::string& warning : report.listWarnings()) column->addWidget(makeLabel(toQString(warning), "warning"));
  const auto save_page = [&] {
    const QString file =
        QFileDialog::getSaveFileName(&dialog, "Save the rig check", "rig-check.html", "Web page (*.html)");
    if (file.isEmpty()) return;
    const bool is_saved = runOrShowError(&dialog, [&] {
      const std::string page = renderRigPage(report);
      runAndWait([&] { writeAtomically(file.toStdString(), page); });
    });
    if (is_saved) dialog.accept();
  };
  column->addLayout(makeRow({{makeLabel("The page holds no subject's data, so you can send it on.", "caption"), 1},
                             makeButton("Close", [&] { dialog.reject(); }),
                             makeButton("Save the page…", save_page, "primary")}));
  dialog.setLayout(column);
  dialog.resize(760, 680);
  dialog.exec();
}

}  // namespace

void showRigCheckDialog(QWidget* parent, const std::optional<Path>& study_directory) {
  runOrShowError(parent, [&] {
    experiment::RigCheckRequest request;
    if (study_directory) request.settings = readSettings({*study_directory});
    QScreen* monitor = promptForRigCheck(parent, request);
    if (!monitor) return;
    if (const std::optional<RigReport> report = runRigCheck(request, monitor)) showRigReport(parent, *report);
  });
}

}  // namespace gazewright::app
