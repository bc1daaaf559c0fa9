#pragma once

#include <QDialog>

#include "app/gui/widgets/form.h"
#include "experiment/runner/run.h"

namespace gazewright::app {

// Prompts for the subject, the gaze source and the monitor. A real eye tracker requires confirmed screen geometry; its
// source and geometry are then saved in the study settings.
class RunDialog final : public QDialog {
 public:
  // Reads the settings of `request.study`. Throws Error if they are invalid.
  RunDialog(experiment::RunRequest request, QWidget* parent, const std::vector<SessionHeader>& resumable_sessions = {});

  [[nodiscard]] const experiment::RunRequest& getRequest() const { return request_; }
  [[nodiscard]] QScreen* getMonitor() const;

 private:
  void addScreenRows(Form& form, const std::optional<ScreenGeometry>& saved_geometry);

  experiment::RunRequest request_;
  CameraSettings camera_settings_;
  DeviceSettings devices_;
  bool is_geometry_confirmed_ = false;
  QComboBox* monitor_box_ = nullptr;
  QCheckBox* confirmation_box_ = nullptr;
};

}  // namespace gazewright::app
