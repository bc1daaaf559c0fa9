#include "app/gui/run/marker_selector.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "app/gui/run/message_row.h"
#include "tracker/markers/marker_dispatcher.h"
#include "tracker/markers/serial_port.h"
#include "tracker/markers/test_markers.h"
#include "tracker/markers/trigger_box.h"

namespace gazewright::app {

MarkerSelector::MarkerSelector(Form& form, DeviceSettings& devices, const std::string& source, bool is_live_eye_tracker,
                               QObject* parent)
    : QObject(parent), form_(&form), devices_(&devices), source_(&source), is_live_eye_tracker_(is_live_eye_tracker) {
  const auto store_selection = [this] { storeSelection(); };
  QBoxLayout* network_row = makeRow({}, 16);
  lsl_box_ = addCheckBox(network_row, "Markers to LSL", false, store_selection);
  lsl_box_->setToolTip("Publishes each onset and response in a Lab Streaming Layer stream");
  pupil_box_ = addCheckBox(network_row, "Markers to Pupil Capture", false, store_selection);
  pupil_box_->setToolTip("Sends each onset and response as an annotation");
  gaze_box_ = addCheckBox(network_row, "Gaze to LSL", false, store_selection);
  gaze_box_->setToolTip("Publishes the gaze for other programs");
  network_row->addStretch();

  profile_box_ = new QComboBox;
  profile_box_->setObjectName("Trigger box");
  profile_box_->addItem("None");
  for (const tracker::TriggerBoxProfile& profile : tracker::getTriggerBoxProfiles())
    profile_box_->addItem(toQString(profile.label));
  port_box_ = makeEditableComboBox();
  port_box_->setObjectName("Port");
  port_box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  port_box_->setMinimumContentsLength(12);
  port_box_->lineEdit()->setPlaceholderText("/dev/ttyUSB0");
  for (const Path& port : tracker::listSerialPorts()) port_box_->addItem(toQString(port.string()));
  test_button_ = makeButton("Test", [this] { startTest(); });
  test_button_->setToolTip("Sends the codes 1, 2, 4 and so on to 128 to each marker output");
  result_label_ = makeLabel("", "caption");
  result_label_->setObjectName("Marker test");

  form.addHeading("Other devices");
  form.addRow("Send", network_row);
  form.addRow("Trigger box", makeRow({profile_box_, {port_box_, 1}, test_button_}, 8));
  form.addRow(result_label_);
  connect(profile_box_, &QComboBox::currentIndexChanged, this, store_selection);
  connect(port_box_, &QComboBox::editTextChanged, this, store_selection);
  showOutputs(auto(devices));
}

void MarkerSelector::setLiveEyeTracker(bool is_live_eye_tracker) {
  if (std::exchange(is_live_eye_tracker_, is_live_eye_tracker) == is_live_eye_tracker) return;
  if (port_box_->currentText().trimmed().isEmpty()) profile_box_->setCurrentIndex(0);
  showOutputs(std::exchange(hidden_devices_, *devices_));
}

void MarkerSelector::showOutputs(const DeviceSettings& devices) {
  shown_devices_ = devices;
  const std::vector<MarkerOutputSpec> outputs = parseMarkerOutputs(devices.markers);
  lsl_box_->setChecked(std::ranges::contains(outputs, MarkerOutputKind::Lsl, &MarkerOutputSpec::kind));
  pupil_box_->setChecked(std::ranges::contains(outputs, MarkerOutputKind::PupilCore, &MarkerOutputSpec::kind));
  gaze_box_->setChecked(!devices.gaze_outlet.empty());
  profile_box_->setCurrentIndex(0);
  if (const auto box = std::ranges::find_if(outputs, &MarkerOutputSpec::isSerial); box != outputs.end()) {
    const auto profiles = tracker::getTriggerBoxProfiles();
    const auto profile = std::ranges::find(profiles, box->kind, &tracker::TriggerBoxProfile::kind);
    profile_box_->setCurrentIndex(1 + static_cast<int>(profile - profiles.begin()));
    port_box_->setEditText(toQString(box->argument));
  }
  storeSelection();
}

void MarkerSelector::storeSelection() {
  const std::vector<MarkerOutputSpec> shown = parseMarkerOutputs(shown_devices_.markers);
  std::vector<MarkerOutputSpec> outputs;
  for (const auto& [kind, check_box] :
       {std::pair(MarkerOutputKind::Lsl, lsl_box_), {MarkerOutputKind::PupilCore, pupil_box_}}) {
    if (!check_box->isChecked()) continue;
    std::ranges::copy_if(shown, std::back_inserter(outputs),
                         [&](const MarkerOutputSpec& spec) { return spec.kind == kind; });
    if (!std::ranges::contains(outputs, kind, &MarkerOutputSpec::kind)) outputs.push_back({kind});
  }
  const int profile_index = profile_box_->currentIndex() - 1;
  if (profile_index >= 0) {
    outputs.push_back(
        {tracker::getTriggerBoxProfiles()[profile_index].kind, port_box_->currentText().trimmed().toStdString()});
    outputs.append_range(shown | std::views::filter(&MarkerOutputSpec::isSerial) | std::views::drop(1));
  }
  devices_->markers = joinText(outputs | std::views::transform(&MarkerOutputSpec::formatSpec), ",");
  devices_->gaze_outlet = !gaze_box_->isChecked()              ? ""
                          : shown_devices_.gaze_outlet.empty() ? "Gazewright gaze"
                                                               : shown_devices_.gaze_outlet;
  port_box_->setEnabled(profile_index >= 0);
  test_job_.reset();
  test_button_->setEnabled(!outputs.empty());
  showResult("");
}

void MarkerSelector::startTest() {
  test_button_->setEnabled(false);
  showResult(lsl_box_->isChecked() ? "Waiting up to 10 s for a program to receive the LSL stream…"
                                   : "Sending test markers…");
  const auto send_markers = [markers = devices_->markers, source = *source_](const Progress& progress) {
    Table table;
    const SessionSource gaze_source = source.empty() ? SessionSource() : parseGazeSource(source);
    tracker::sendTestMarkers(tracker::resolveMarkerOutputs(markers, gaze_source), {}, table, progress);
    const Cell sent(tracker::kMarkerStatuses[tracker::MarkerDelivery::Status::Sent]);
    return std::ranges::all_of(table.rows,
                               [&](const std::vector<Cell>& row) { return table.getCell(row, "status") == sent; });
  };
  const auto finish_test = [this](const QString& text) {
    test_button_->setEnabled(true);
    showResult(text);
  };
  test_job_ = jobs_.startJob(
      "", send_markers,
      [finish_test](bool are_all_sent) {
        finish_test(are_all_sent ? "Sent the codes 1, 2, 4 and so on to 128. Check that the recording shows all eight."
                                 : "Sent the codes 1, 2, 4 and so on to 128, but no program received the LSL stream.");
      },
      [finish_test](const QString& error) { finish_test("Not sent: " + error); });
}

void MarkerSelector::showResult(const QString& text) { setMessageRow(*form_, *result_label_, text); }

}  // namespace gazewright::app
