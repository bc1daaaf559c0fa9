#include "app/gui/run/run_dialog.h"

#include <format>

#include "app/controller/protocol.h"
#include "app/controller/threads.h"
#include "app/gui/run/effect_editor.h"
#include "app/gui/run/gaze_source_selector.h"
#include "app/gui/run/marker_selector.h"
#include "app/gui/run/monitor_fields.h"
#include "core/storage/study_files.h"
#include "core/storage/subject_table_file.h"

namespace gazewright::app {
namespace {

// Returns false for an empty or invalid `spec`, which the source selector reports.
bool isSimulatedSourceSpec(const std::string& spec) {
  try {
    return !parseGazeSource(spec).isLiveEyeTracker();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

RunDialog::RunDialog(experiment::RunRequest request, QWidget* parent,
                     const std::vector<SessionHeader>& resumable_sessions)
    : QDialog(parent), request_(std::move(request)) {
  const StudySettings settings = readSettings({request_.study});
  camera_settings_ = settings.camera;
  if (!request_.source.empty()) camera_settings_.source = request_.source;
  const bool is_dry_run = isSimulatedSourceSpec(request_.source);
  devices_ = request_.devices.applyTo(settings.devices, !is_dry_run);
  auto* form = new Form;
  QLineEdit* subject_edit = form->addTextField("Subject", request_.subject);
  subject_edit->setPlaceholderText("A pseudonym, such as s01");
  QDoubleSpinBox* sitting_box = form->addNumberField("Sitting", request_.sitting, {1, 999});
  QCheckBox* resume_box = form->addBoolField("Resume this sitting where it was stopped", request_.resume);
  auto* resumable_box = form->addEditor("Stopped sittings", new QComboBox);
  resumable_box->setPlaceholderText("Choose one to resume it");
  for (const SessionHeader& header : resumable_sessions)
    resumable_box->addItem(toQString(std::format("{}, sitting {}", header.subject, header.sitting)));
  form->setRowVisible(resumable_box, !resumable_sessions.empty());
  form->addHeading("Gaze");
  auto* source_selector = new GazeSourceSelector(*form, camera_settings_, devices_, request_.screen, this);
  connect(resumable_box, &QComboBox::currentIndexChanged, this, [=](int session_index) {
    subject_edit->setText(toQString(resumable_sessions[session_index].subject));
    sitting_box->setValue(resumable_sessions[session_index].sitting);
    resume_box->setChecked(true);
    SessionSource source = resumable_sessions[session_index].source;
    if (source.kind == SourceKind::Virtual) source.argument.reset();  // A resumed session keeps its effects.
    source_selector->selectSource(source.formatSpec());
  });
  auto* effect_editor = form->addEditor(
      "Known effects",
      new EffectEditor(readTrials({request_.study}), readSubjectTable({request_.study}), request_.effects));
  const auto update_effect_row = [=, this] {
    form->setRowVisible(effect_editor,
                        camera_settings_.source == kSourceKinds[SourceKind::Virtual] && !resume_box->isChecked());
  };
  connect(source_selector, &GazeSourceSelector::sourceSelected, this, update_effect_row);
  connect(resume_box, &QCheckBox::toggled, this, update_effect_row);
  update_effect_row();
  addScreenRows(*form, settings.screen);
  connect(source_selector, &GazeSourceSelector::sourceSelected, confirmation_box_, &QWidget::setEnabled);
  auto* marker_selector = new MarkerSelector(*form, devices_, camera_settings_.source, !is_dry_run, this);
  connect(source_selector, &GazeSourceSelector::sourceSelected, marker_selector, &MarkerSelector::setLiveEyeTracker);
  marker_selector->setLiveEyeTracker(source_selector->isLiveEyeTracker());
  form->addRow(makeLabel("Ctrl+P pauses, Ctrl+C calibrates again, Ctrl+S skips a trial, Esc stops.", "caption"));
  layoutDialog(*this, "Run a subject", form, "Start", [this, settings, effect_editor] {
    request_.effects = effect_editor->isHidden() ? experiment::SimulatedEffects() : effect_editor->getEffects();
    request_.source = camera_settings_.source;
    devices_.validate();
    request_.devices = {devices_.lsl_channels, devices_.surface, devices_.calibrate, devices_.markers,
                        devices_.gaze_outlet};
    runAndWait([&] { saveRunSettings(request_, settings, camera_settings_, is_geometry_confirmed_); });
  });
}

void RunDialog::addScreenRows(Form& form, const std::optional<ScreenGeometry>& saved_geometry) {
  monitor_box_ = addMonitorFields(form, request_.screen.emplace(), saved_geometry);
  confirmation_box_ = form.addBoolField("I have measured these three, for this subject", is_geometry_confirmed_);
  connect(monitor_box_, &QComboBox::currentIndexChanged, this, [this] { confirmation_box_->setChecked(false); });
}

QScreen* RunDialog::getMonitor() const { return getSelectedMonitor(*monitor_box_); }

}  // namespace gazewright::app
