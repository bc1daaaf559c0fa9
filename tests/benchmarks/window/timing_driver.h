#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <functional>
#include <vector>

#include "app/gui/main_window.h"
#include "tests/support/files.h"

namespace gazewright {

// Drives the window in steps, and times each step until its result is rendered.
class TimingDriver {
 public:
  using DialogFiller = std::function<void(QWidget& dialog)>;

  struct Step {
    QString name;
    qint64 elapsed_ms = 0;
    qint64 blocked_ms = 0;  // The longest interval in which the event loop was blocked.
  };

  explicit TimingDriver(app::MainWindow& main_window);

  [[nodiscard]] app::MainWindow& getWindow() const { return *window_; }
  // Returns the path of `name` in a temporary directory.
  [[nodiscard]] QString getTemporaryPath(const QString& name) const;
  [[nodiscard]] const std::vector<Step>& getSteps() const { return steps_; }
  // Returns why the action counts as skipped: the text of the last message box or `setError`, or an empty string.
  [[nodiscard]] const QString& getError() const { return error_; }
  void setError(const QString& error) { error_ = error; }

  // Processes events until the window has no pending work.
  void waitUntilIdle() const;
  void timeStep(const QString& name, const std::function<void()>& action_callback);
  // Times a click on the button or menu item whose label starts with `text`.
  void timeButtonPress(const QString& text);
  // The same for a control that opens a dialog: calls `fill_dialog`, then clicks the button `confirm_text`.
  void timeButtonPress(const QString& text, const QString& confirm_text, const DialogFiller& fill_dialog = {});

 private:
  void onHeartbeat();
  void triggerControl(const QString& text) const;

  app::MainWindow* window_;
  TemporaryDirectory temporary_directory_;
  QTimer heartbeat_timer_;
  QElapsedTimer since_heartbeat_;
  qint64 blocked_ms_ = 0;
  std::vector<Step> steps_;
  QString error_;
};

// Sets the line edit `field` of `dialog` to `text`.
void setText(const QWidget& dialog, const QString& field, const QString& text);

}  // namespace gazewright
