#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/gaze/tracker_sample.h"
#include "core/study/session.h"

namespace gazewright::inline core {

// Counts the positions of an imported session that analysis can use: its vendor fixations, or else its samples.
class GazeCoverage {
 public:
  // `session` must have a screen.
  explicit GazeCoverage(const SessionRecord& session);

  // `sample` is in screen pixels and on the session's clock. Samples must be added in time order.
  void addSample(const TrackerSample& sample);

  // Returns whether any position is on the screen during a display.
  [[nodiscard]] bool hasUsableGaze() const { return on_screen_count_ > 0; }
  // Returns a description if there is no usable gaze, or if most positions are off the screen.
  [[nodiscard]] std::optional<std::string> formatWarning() const;

 private:
  void addPosition(Point position_px);

  Size screen_px_;
  Eye eye_;
  std::vector<Interval> sample_intervals_;  // Empty if the vendor's fixations are used.
  std::size_t interval_index_ = 0;
  std::size_t position_count_ = 0;
  std::size_t on_screen_count_ = 0;
};

}  // namespace gazewright::inline core
