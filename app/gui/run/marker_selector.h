#pragma once

#include <QObject>
#include <string>
#include <vector>

#include "app/controller/jobs.h"
#include "app/gui/widgets/form.h"
#include "core/study/device_settings.h"

namespace gazewright::app {

// Form rows for the outputs of a run: markers to LSL, Pupil Capture and a trigger box, and gaze to LSL.
class MarkerSelector final : public QObject {
 public:
  // Writes the selection to `devices`. Both that and `source`, the selected gaze source, must outlive this object.
  MarkerSelector(Form& form, DeviceSettings& devices, const std::string& source, bool is_live_eye_tracker,
                 QObject* parent);

  // Dry runs and live trackers each have their own selection, so that a dry run needs no device. The initial `devices`
  // are for the kind that the constructor was given.
  void setLiveEyeTracker(bool is_live_eye_tracker);

 private:
  void showOutputs(const DeviceSettings& devices);
  void storeSelection();
  void startTest();
  void showResult(const QString& text);

  Form* form_;
  DeviceSettings* devices_;
  const std::string* source_;
  DeviceSettings hidden_devices_;  // The selection for the other kind of source.
  bool is_live_eye_tracker_;
  DeviceSettings shown_devices_;  // Supplies what the rows cannot edit: stream names, addresses and further boxes.
  QCheckBox* lsl_box_ = nullptr;
  QCheckBox* pupil_box_ = nullptr;
  QCheckBox* gaze_box_ = nullptr;
  QComboBox* profile_box_ = nullptr;
  QComboBox* port_box_ = nullptr;
  QPushButton* test_button_ = nullptr;
  QLabel* result_label_ = nullptr;
  Jobs jobs_;
  Jobs::Handle test_job_;
};

}  // namespace gazewright::app
