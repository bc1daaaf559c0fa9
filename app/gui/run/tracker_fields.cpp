#include "app/gui/run/tracker_fields.h"

#include <algorithm>
#include <format>
#include <memory>
#include <utility>

#include "app/gui/run/channel_mapping_dialog.h"
#include "app/gui/run/message_row.h"

namespace gazewright::app {

TrackerFields::TrackerFields(Form& form, DeviceSettings& devices, const std::optional<ScreenGeometry>& screen,
                             std::function<void(const std::string&)> set_source, QObject* parent)
    : QObject(parent),
      form_(&form),
      devices_(&devices),
      screen_(&screen),
      set_source_(std::move(set_source)),
      mapped_channels_(devices.lsl_channels),
      stream_box_(makeEditableComboBox()),
      stream_row_(makePanel(makeRow({{stream_box_, 1},
                                     makeButton("Search", [this] { startStreamSearch(); }),
                                     makeButton("Channels…", [this] { editChannels(); })},
                                    8))),
      profile_label_(makeLabel("", "caption")),
      problem_label_(makeLabel("", "warning")) {
  stream_box_->setObjectName("Stream");
  stream_box_->lineEdit()->setPlaceholderText("The only gaze stream");
  profile_label_->setObjectName("Stream profile");
  problem_label_->setObjectName("Stream problem");
  form.addRow("Stream", stream_row_);
  form.addRow("", profile_label_);
  form.addRow(problem_label_);
  surface_edit_ = form.addTextField("Surface", devices.surface);
  surface_edit_->setPlaceholderText("Its name in Pupil Capture, if there are several");
  calibration_box_ = form.addBoolField("Calibrate on our targets before validating", devices.calibrate);
  calibration_box_->setToolTip(
      "Gazepoint is calibrated. For other trackers a correction is fitted, and stored apart from their gaze.");
  connect(stream_box_, &QComboBox::editTextChanged, this, &TrackerFields::onStreamChanged);
}

void TrackerFields::showSource(const SessionSource& source) {
  is_lsl_ = source.kind == SourceKind::Lsl;
  if (!is_lsl_) job_.reset();
  form_->setRowVisible(stream_row_, is_lsl_);
  form_->setRowVisible(surface_edit_, source.kind == SourceKind::PupilCore);
  form_->setRowVisible(calibration_box_, source.isExternalTracker());
  showMessage("", false);
  if (!is_lsl_) return;
  if (mapped_address_.empty()) mapped_address_ = source.argument.value_or("");
  stream_box_->setEditText(toQString(source.argument.value_or("")));
  onStreamChanged();
}

void TrackerFields::startStreamSearch() {
  showMessage("Searching the network…", false);
  job_ = jobs_.startJob(
      "", [](const Progress&) { return tracker::listLslStreams(); },
      [this](std::vector<tracker::LslStream> streams) { setStreams(std::move(streams)); },
      [this](const QString& error) { showMessage(error, true); });
}

void TrackerFields::setStreams(std::vector<tracker::LslStream> streams) {
  streams_ = std::move(streams);
  QString address = stream_box_->currentText();
  if (address.isEmpty() && !streams_.empty() && isXdfGazeStream(streams_.front().description))
    address = toQString(streams_.front().address);
  {
    const QSignalBlocker signal_blocker(stream_box_);
    stream_box_->clear();
    for (const tracker::LslStream& stream : streams_) stream_box_->addItem(toQString(stream.address));
    stream_box_->setEditText(address);
  }
  onStreamChanged();
  if (streams_.empty())
    showMessage("No LSL stream was found. Start the tracker's LSL program, and search again.", true);
}

std::string TrackerFields::getStreamAddress() const { return stream_box_->currentText().trimmed().toStdString(); }

void TrackerFields::onStreamChanged() {
  if (!is_lsl_) return;
  const std::string address = getStreamAddress();
  set_source_(address.empty() ? "lsl" : "lsl:" + address);
  devices_->lsl_channels = mapped_address_.empty() || address == mapped_address_ ? mapped_channels_ : "";
  const auto stream = std::ranges::find(streams_, address, &tracker::LslStream::address);
  if (stream == streams_.end()) return showMessage("", false);
  try {
    const tracker::GazeDecoder decoder(stream->description, tracker::parseChannelMapping(devices_->lsl_channels));
    showMessage(
        toQString(std::format("{} on {}, read as: {}", formatCount(stream->description.channels.size(), "channel"),
                              stream->host, decoder.getProfileName())),
        false);
  } catch (const Error& error) {
    showMessage(QString("Not usable as it is: %1.").arg(error.what()), true);
  }
}

void TrackerFields::editChannels() {
  showMessage("Connecting…", false);
  const auto show_dialog = [this](const std::shared_ptr<tracker::LslInlet>& inlet) {
    onStreamChanged();
    auto* dialog = new ChannelMappingDialog(
        inlet->getStream().description, [inlet] { return inlet->pullSamples(std::chrono::milliseconds(0)); },
        devices_->lsl_channels, screen_->value_or(ScreenGeometry()), stream_row_->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
      mapped_address_ = getStreamAddress();
      mapped_channels_ = dialog->getAssignments();
      onStreamChanged();
    });
    dialog->open();
  };
  job_ = jobs_.startJob(
      "", [address = getStreamAddress()](const Progress&) { return std::make_shared<tracker::LslInlet>(address); },
      show_dialog, [this](const QString& error) { showMessage(error, true); });
}

void TrackerFields::showMessage(const QString& text, bool is_problem) {
  setMessageRow(*form_, *profile_label_, is_problem ? "" : text);
  setMessageRow(*form_, *problem_label_, is_problem ? text : "");
}

}  // namespace gazewright::app
