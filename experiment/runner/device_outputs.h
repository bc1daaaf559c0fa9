#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/study/session.h"
#include "experiment/runner/run_output.h"
#include "tracker/markers/marker_dispatcher.h"
#include "tracker/sources/lsl/gaze_outlet.h"

namespace gazewright::experiment {

// Sends a marker for each event, and the gaze, to the outputs in a session's DeviceSettings.
class DeviceOutputs final : public RunOutput {
 public:
  // `source` is that of this run. Throws Error unless every output can be opened.
  DeviceOutputs(const SessionHeader& header, const SessionSource& source);

  // Without a code in the design, the onset of the screen with index i sends i + 1, and its response i + 101.
  void sendEvent(const TrialEvent& event) override;
  void sendSamples(std::span<const tracker::SourceSample> samples) override;
  // Returns one message for each marker and output, at the time of the event.
  [[nodiscard]] std::vector<TimedMessage> takeMessages() override;
  [[nodiscard]] std::optional<std::string> getFault() const override { return dispatcher_.getFault(); }

  // Describes the markers that were late or not received.
  [[nodiscard]] std::vector<std::string> listWarnings() const;

 private:
  struct OutputStatistics {
    std::size_t marker_count = 0;
    std::size_t missed_count = 0;
    std::size_t late_count = 0;
    double max_delay_ms = 0;
  };

  tracker::MarkerDispatcher dispatcher_;
  std::optional<tracker::GazeOutlet> gaze_outlet_;
  std::map<std::size_t, std::string> screen_names_;  // By index, from the onsets.
  mutable std::mutex mutex_;                         // Guards the members below.
  std::vector<TimedMessage> messages_;
  std::map<MarkerOutputKind, OutputStatistics> statistics_;
};

}  // namespace gazewright::experiment
