#include <format>

#include "app/controller/recalibration_input.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/pages/table_page.h"
#include "app/gui/widgets/form.h"
#include "core/base/csv_writer.h"
#include "core/storage/gaze_correction.h"
#include "experiment/runner/recalibration.h"

namespace gazewright::app {
namespace {

class RecordingsPage final : public TablePage {
 public:
  explicit RecordingsPage(Jobs& jobs)
      : TablePage("Recordings", jobs,
                  {{&analysis::kQualityTable, "Quality"},
                   {&analysis::kValidationTable, "Validation points"},
                   {&analysis::kTrialTable, "Trials"},
                   {&analysis::kFixationTable, "Fixations"},
                   {&analysis::kExclusionTable, "Exclusions"}}) {
    getBodyLayout()->addWidget(button_panel_);
  }

 private:
  void refreshContent() override {
    // Until the first analysis is ready, the study is an empty placeholder without a directory.
    button_panel_->setEnabled(!getAnalysis()->getStudy().layout.root.empty());
    TablePage::refreshContent();
  }

  void exportSamples() {
    const auto write_samples = [source_analysis = getAnalysis()](const ByteSink& sink, const Progress& progress) {
      CsvWriter csv(sink);
      analysis::kSampleTable.write(*source_analysis, csv, progress);
      csv.flush();
    };
    getActionJobs().saveFile(promptForSavePath(this, "samples", "csv"), write_samples);
  }

  void recalibrateSession() {
    const auto source_analysis = getAnalysis();
    QDialog dialog(this);
    auto* form = new Form;
    form->addRow(
        makeLabel("Maps a session's gaze anew from its raw pupil and glint positions. The session file stays as it is.",
                  "caption"));
    auto* session_box = form->addEditor("Session", new QComboBox);
    for (const Session& session : source_analysis->getStudy().sessions) {
      session_box->addItem(
          toQString(std::format("{}, sitting {}", session.record.header.subject, session.record.header.sitting)));
    }
    std::string dropped_points_text;
    experiment::RecalibrationOptions options;
    bool restore_original = false;
    form->addTextField("Points to leave out", dropped_points_text)->setPlaceholderText("Numbered in reading order");
    form->addNumberField("Camera distance", options.camera_distance_mm, {0, 10000, "mm"}, "Learned from the session");
    form->addTextField("Reason", options.reason);
    form->addBoolField("Go back to the gaze as it was recorded", restore_original);
    layoutDialog(dialog, "Calibrate again", form, "Apply", [&] {
      if (!restore_original && options.reason.empty())
        throw Error("A reason is required. It is stored with the correction.");
      if (!restore_original) options.dropped_points = parsePointNumbers(dropped_points_text);
    })->setEnabled(session_box->count() > 0);
    if (dialog.exec() != QDialog::Accepted) return;

    modifyStudy("Calibrating again", [source_analysis, options, restore_original,
                                      session_index = session_box->currentIndex()](const Progress&) {
      const Study& study = source_analysis->getStudy();
      restore_original
          ? writeGazeCorrection(study.layout, study.sessions[session_index].record.header.uuid, std::nullopt)
          : experiment::recalibrateSession(study, study.sessions[session_index], options);
    });
  }

  QWidget* button_panel_ =
      makePanel(makeRow({makeButton("Export samples…", [this] { exportSamples(); }),
                         makeButton("Calibrate again…", [this] { recalibrateSession(); }), kStretch}));
};

}  // namespace

Page* makeRecordingsPage(Jobs& jobs) { return new RecordingsPage(jobs); }

}  // namespace gazewright::app
