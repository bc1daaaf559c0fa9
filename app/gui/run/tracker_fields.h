#pragma once

#include <QObject>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/jobs.h"
#include "app/gui/widgets/form.h"
#include "core/geometry/screen.h"
#include "core/study/device_settings.h"
#include "core/study/session_source.h"
#include "tracker/sources/lsl/lsl_inlet.h"

namespace gazewright::app {

// The form rows that belong to another maker's tracker: its LSL stream and channels, its surface, and whether to
// calibrate.
class TrackerFields final : public QObject {
 public:
  // Writes to `devices`, and calls `set_source` with the spec of each stream that is chosen. `devices` and `screen`
  // must outlive this object.
  TrackerFields(Form& form, DeviceSettings& devices, const std::optional<ScreenGeometry>& screen,
                std::function<void(const std::string&)> set_source, QObject* parent);

  // Shows the rows for `source`. It does not use the network.
  void showSource(const SessionSource& source);
  // Searches the network for LSL streams, in the background.
  void startStreamSearch();
  void setStreams(std::vector<tracker::LslStream> streams);

 private:
  [[nodiscard]] std::string getStreamAddress() const;
  void onStreamChanged();
  void editChannels();
  void showMessage(const QString& text, bool is_problem);

  Form* form_;
  DeviceSettings* devices_;
  const std::optional<ScreenGeometry>* screen_;
  std::function<void(const std::string&)> set_source_;
  bool is_lsl_ = false;
  std::string mapped_address_;  // The stream to which `mapped_channels_` applies.
  std::string mapped_channels_;
  std::vector<tracker::LslStream> streams_;
  QComboBox* stream_box_;
  QWidget* stream_row_;
  QLabel* profile_label_;
  QLabel* problem_label_;
  QLineEdit* surface_edit_;
  QCheckBox* calibration_box_;
  Jobs jobs_;
  Jobs::Handle job_;
};

}  // namespace gazewright::app
