#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QWidget>

#include "app/gui/rig/camera_setup_panel.h"
#include "app/gui/run/head_position_view.h"
#include "app/gui/run/input_queue.h"
#include "experiment/runner/frame_loop.h"

namespace gazewright::app {

// The operator's window: the subject's screen with live gaze, the eye image, progress, alarms and command buttons.
class OperatorConsole final : public QWidget {
 public:
  OperatorConsole(const SessionHeader& session, InputQueue& input_queue);

  void setStatus(const experiment::RunStatus& status);

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void paintSubjectScreen(QPainter& painter, const QRectF& area) const;

  ScreenGeometry geometry_;
  InputQueue* input_queue_;
  experiment::RunStatus status_;
  QList<QPointF> trail_px_;
  QLabel* activity_label_;
  QLabel* trial_label_;
  HeadPositionView* head_view_;
  QLabel* statistics_label_;
  QLabel* alarm_label_;
  QProgressBar* progress_bar_;
  CameraSetupPanel* camera_panel_ = new CameraSetupPanel;
  QWidget* eye_view_ = nullptr;
};

}  // namespace gazewright::app
