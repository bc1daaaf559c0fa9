#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QWidget>
#include <array>
#include <memory>

#include "tracker/cameras/camera_setup.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::app {

// A camera's mode, its exposure, gain and focus controls, and brightness and focus meters. It is hidden for other
// sources, and shows only the locked values once the set-up has ended. It fits a width of 270 px.
class CameraSetupPanel final : public QWidget {
 public:
  explicit CameraSetupPanel(QWidget* parent = nullptr);

  // For a single monitor: makes the panel a window above `subject_window`, which is visible only during set-up.
  void floatAbove(QWindow& subject_window);
  void setStatus(const tracker::SourceStatus& source_status);

 private:
  class ControlRow;

  std::shared_ptr<tracker::CameraSetup> setup_;
  QLabel* mode_label_;
  QWidget* editor_ = nullptr;
  std::array<ControlRow*, 3> rows_{};  // Exposure, gain and focus.
  QLabel* brightness_label_;
  QProgressBar* brightness_meter_;
  QLabel* focus_label_;
  QProgressBar* focus_meter_;
  QPushButton* lock_button_ = nullptr;
  QLabel* warning_label_;
  bool is_floating_ = false;
};

}  // namespace gazewright::app
