#pragma once

#include "app/controller/jobs.h"
#include "app/gui/run/tracker_fields.h"
#include "app/gui/widgets/form.h"
#include "tracker/cameras/devices.h"

namespace gazewright::app {

// Form rows for selecting a gaze source and a camera mode. The list updates when a camera is plugged in or removed.
class GazeSourceSelector final : public QObject {
  Q_OBJECT

 public:
  // Writes the selection to `camera_settings` and `devices`. They and `screen`, which the preview of an LSL stream
  // uses, must outlive this object.
  GazeSourceSelector(Form& form, CameraSettings& camera_settings, DeviceSettings& devices,
                     const std::optional<ScreenGeometry>& screen, QObject* parent);

  [[nodiscard]] bool isLiveEyeTracker() const { return source_.isLiveEyeTracker(); }
  void selectSource(const std::string& source);
  // Rebuilds the source list. Called with the result of each camera scan.
  void setCameras(std::vector<tracker::CameraDevice> cameras);

 Q_SIGNALS:
  void sourceSelected(bool is_live_eye_tracker);

 private:
  void startCameraScan();
  void onSourceSelected(int index);
  void onModeSelected(int index);

  Form* form_;
  CameraSettings* camera_settings_;
  CameraSettings protocol_settings_;  // The initial `*camera_settings_`, restored by the first entry of `mode_box_`.
  QComboBox* source_box_;
  QLineEdit* address_edit_;
  QComboBox* mode_box_;
  TrackerFields* tracker_fields_;
  QLabel* error_label_;
  SessionSource source_;                        // That of the selected item.
  std::vector<tracker::CameraDevice> cameras_;  // The first entries of `source_box_`.
  bool has_explicit_source_;                    // Whether the user or the study specified a source.
  Jobs jobs_;
  Jobs::Handle scan_job_;
  CallbackQueue callback_queue_;
  tracker::DeviceWatcher device_watcher_;
};

}  // namespace gazewright::app
