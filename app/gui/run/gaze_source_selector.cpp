#include "app/gui/run/gaze_source_selector.h"

#include <format>
#include <utility>

#include "experiment/runner/source_registry.h"
#include "tracker/cameras/modes.h"

namespace gazewright::app {

GazeSourceSelector::GazeSourceSelector(Form& form, CameraSettings& camera_settings, DeviceSettings& devices,
                                       const std::optional<ScreenGeometry>& screen, QObject* parent)
    : QObject(parent),
      form_(&form),
      camera_settings_(&camera_settings),
      protocol_settings_(camera_settings),
      source_box_(form.addEditor("Source", new QComboBox)),
      address_edit_(form.addTextField("Address", camera_settings.source)),
      mode_box_(form.addEditor("Mode", new QComboBox)),
      tracker_fields_(new TrackerFields(
          form, devices, screen, [this](const std::string& spec) { address_edit_->setText(toQString(spec)); }, this)),
      error_label_(makeLabel("", "warning")),
      has_explicit_source_(!camera_settings.source.empty()),
      device_watcher_([this] { callback_queue_.postCallback([this] { startCameraScan(); }); }) {
  form.addRow(error_label_);
  connect(source_box_, &QComboBox::currentIndexChanged, this, &GazeSourceSelector::onSourceSelected);
  connect(source_box_, &QComboBox::activated, this, [this] {
    has_explicit_source_ = true;
    // Only this choice by the user searches the network; a saved source does not.
    if (source_.kind == SourceKind::Lsl) tracker_fields_->startStreamSearch();
  });
  connect(mode_box_, &QComboBox::activated, this, &GazeSourceSelector::onModeSelected);
  setCameras({});
  startCameraScan();
}

void GazeSourceSelector::selectSource(const std::string& source) {
  camera_settings_->source = source;
  has_explicit_source_ = true;
  setCameras(cameras_);
}

void GazeSourceSelector::startCameraScan() {
  scan_job_ = jobs_.startJob(
      "", [settings = protocol_settings_](const Progress&) { return tracker::listCameras(settings); },
      [this](std::vector<tracker::CameraDevice> cameras) { setCameras(std::move(cameras)); },
      [this](const QString& error) {
        error_label_->setText(error);
        form_->setRowVisible(error_label_, true);
      });
}

void GazeSourceSelector::setCameras(std::vector<tracker::CameraDevice> cameras) {
  cameras_ = std::move(cameras);
  const QString requested_source = has_explicit_source_ ? toQString(camera_settings_->source) : "";
  int requested_index = requested_source.isEmpty() ? 0 : -1;
  {
    const QSignalBlocker signal_blocker(source_box_);
    source_box_->clear();
    for (const tracker::CameraDevice& device : cameras_) {
      if (requested_source == toQString(device.source) || requested_source == toQString(device.alias))
        requested_index = source_box_->count();
      source_box_->addItem(toQString(std::format("{} ({})", device.name, device.alias)), toQString(device.source));
    }
    for (const experiment::SourceEntry& entry : experiment::getSourceEntries()) {
      if (entry.label.empty()) continue;
      const bool is_requested = requested_source.section(':', 0, 0) == toQString(kSourceKinds[entry.kind]);
      if (is_requested) requested_index = source_box_->count();
      source_box_->addItem(toQString(entry.label), is_requested ? requested_source : toQString(entry.default_spec));
    }
    // Keep the saved camera selected while it is unplugged, instead of falling back to another source.
    if (requested_index < 0) {
      requested_index = source_box_->count();
      source_box_->addItem(requested_source + " (not plugged in)", requested_source);
    }
    source_box_->setCurrentIndex(requested_index);
  }
  onSourceSelected(requested_index);
}

void GazeSourceSelector::onSourceSelected(int index) {
  const QString spec = source_box_->itemData(index).toString();
  address_edit_->setText(spec);
  tracker::CameraDevice device = std::cmp_less(index, cameras_.size()) ? cameras_[index] : tracker::CameraDevice();
  source_ = {SourceKind::Virtual};
  try {
    source_ = parseGazeSource(spec.toStdString());
  } catch (const Error& error) {
    device.error_message = error.what();  // An invalid `spec` from user input or the study settings.
  }
  onModeSelected(0);
  mode_box_->clear();
  if (!device.modes.empty()) {
    mode_box_->addItem(toQString(tracker::formatModeChoice(device.modes, *camera_settings_)));
    if (const auto mode_error = tracker::findModeError(device.modes, *camera_settings_))
      device.error_message = *mode_error;
  }
  for (const tracker::CameraMode& mode : device.modes) {
    mode_box_->addItem(toQString(std::format("{} × {} px, {:.4g} Hz, {}", mode.size_px.width, mode.size_px.height,
                                             mode.rate_hz, kPixelFormats[mode.format])));
  }
  error_label_->setText(toQString(device.error_message));
  form_->setRowVisible(address_edit_, device.source.empty() && spec.contains(':') && source_.kind != SourceKind::Lsl);
  tracker_fields_->showSource(source_);
  form_->setRowVisible(mode_box_, !device.modes.empty());
  form_->setRowVisible(error_label_, !device.error_message.empty());
  Q_EMIT sourceSelected(source_.isLiveEyeTracker());
}

void GazeSourceSelector::onModeSelected(int index) {
  protocol_settings_.source = camera_settings_->source;
  *camera_settings_ = protocol_settings_;
  if (index == 0) return;
  const tracker::CameraMode& mode = cameras_.at(source_box_->currentIndex()).modes.at(index - 1);
  camera_settings_->format = mode.format;
  camera_settings_->width_px = mode.size_px.width;
  camera_settings_->height_px = mode.size_px.height;
  camera_settings_->rate_hz = mode.rate_hz;
}

}  // namespace gazewright::app
