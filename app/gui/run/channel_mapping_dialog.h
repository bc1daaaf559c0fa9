#pragma once

#include <QDialog>
#include <QTableWidget>
#include <QTimer>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/widgets/controls.h"
#include "tracker/sources/lsl/gaze_decoder.h"
#include "tracker/sources/lsl/lsl_inlet.h"

namespace gazewright::app {

class GazeTraceView;

// Assigns the channels of an LSL stream, and shows their live values and the resulting gaze.
class ChannelMappingDialog final : public QDialog {
 public:
  // Returns the samples since its last call without blocking, or throws Error.
  using SampleReader = std::function<std::vector<tracker::LslSample>()>;

  // `assignments` is the initial DeviceSettings::lsl_channels.
  ChannelMappingDialog(XdfStream stream, SampleReader read_samples, const std::string& assignments,
                       const ScreenGeometry& screen, QWidget* parent);

  // Returns the value for DeviceSettings::lsl_channels, which is empty if the stream needs no mapping.
  [[nodiscard]] std::string getAssignments() const;

 private:
  [[nodiscard]] QLayout* makeEditors();
  [[nodiscard]] QComboBox* makeChoiceBox(const std::string& key, const std::vector<ColumnAssignment>& choices);
  void showMapping(const std::string& assignments);
  [[nodiscard]] std::string formatSelection() const;
  void updateDecoder();
  void readSamples();

  XdfStream stream_;
  SampleReader read_samples_;
  ScreenGeometry screen_;
  std::map<std::string, QComboBox*> boxes_;  // By the key of their assignment.
  std::string other_assignments_;            // Those that have no editor.
  std::optional<tracker::GazeDecoder> decoder_;
  QTableWidget* value_table_;
  GazeTraceView* trace_view_;
  QLabel* problem_label_;
  QPushButton* accept_button_ = nullptr;
  QTimer timer_;
};

}  // namespace gazewright::app
