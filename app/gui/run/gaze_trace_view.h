#pragma once

#include <QWidget>
#include <deque>

#include "core/gaze/tracker_sample.h"

namespace gazewright::app {

// Shows the outline of the subject's screen, with the recent positions of each eye.
class GazeTraceView final : public QWidget {
 public:
  explicit GazeTraceView(Size screen_px);

  // Drops the oldest sample beyond a trace of 30.
  void addSample(const TrackerSample& sample);
  void clearSamples();
  [[nodiscard]] const std::deque<TrackerSample>& getSamples() const { return samples_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Size screen_px_;
  std::deque<TrackerSample> samples_;
};

}  // namespace gazewright::app
