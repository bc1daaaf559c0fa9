#include <QDesktopServices>
#include <QUrl>

#include "app/gui/dialogs/job_dialog.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"
#include "app/report/report.h"

namespace gazewright::app {
namespace {

QString getIndexPath(const Path& output_directory) {
  return pathToQString(std::filesystem::absolute(output_directory) / "index.html");
}

// Renders one chart per event-loop iteration, to keep the window responsive, and then writes the files.
void finishReport(JobDialog* dialog, const std::shared_ptr<Report>& report, const Path& output_directory) {
  if (report->renderNextChart())
    return QTimer::singleShot(1, dialog, [=] { finishReport(dialog, report, output_directory); });
  dialog->startJob(
      "Writing the report", [=](const Progress&) { report->writeFiles(output_directory); },
      [=] { dialog->showSuccess("The report is in " + getIndexPath(output_directory)); });
}

}  // namespace

void showReportDialog(QWidget* parent, Jobs& jobs, std::shared_ptr<const analysis::Analysis> analysis) {
  QDialog prompt(parent);
  auto* form = new Form;
  form->addRow(
      makeLabel("One page that works offline, with the figures, the tables as CSV, a codebook, the exclusions, a "
                "methods paragraph, and the contrasts that were added on the Statistics page. It covers the screen, "
                "time window, subjects and models that are chosen now.",
                "caption"));
  Path output_directory = analysis->getStudy().layout.root / "report";
  form->addDirectoryField("Folder", output_directory, "A folder for the report");
  const auto validate_input = [&] {
    if (output_directory.empty()) throw Error("An output directory is required for the report.");
    requireReportDirectory(output_directory);
  };
  if (!execDialog(prompt, "Write a report", form, "Write", validate_input)) return;

  auto* dialog = new JobDialog(parent, jobs,
                               {.title = "Report",
                                .status = "Computing the tables and drawing the figures…",
                                .failure_prefix = "The report was not written. ",
                                .action_label = "Open"});
  dialog->setObjectName("report");
  dialog->connectAction([=] {
    QDesktopServices::openUrl(QUrl::fromLocalFile(getIndexPath(output_directory)));
    dialog->accept();
  });
  dialog->startJob(
      "Making the report",
      [analysis = std::move(analysis)](const Progress& progress) {
        return std::make_shared<Report>(*analysis, progress);
      },
      [=](const std::shared_ptr<Report>& report) { finishReport(dialog, report, output_directory); });
  dialog->show();
}

}  // namespace gazewright::app
