#pragma once

#include <deque>
#include <optional>
#include <span>

#include "core/gaze/tracker_sample.h"
#include "tracker/sources/clock_aligner.h"

namespace gazewright::tracker {

// A backward step of a remote timestamp is jitter up to this size, and a reset of the clock beyond it.
inline constexpr double kMaxTimestampJitterMs = 50;

// Estimates a clock offset from queries of the remote time. The error is at most half of the round trip, so the fastest
// query of the last 4 s is used.
class RoundTripClock {
 public:
  void addQuery(double sent_ms, double remote_ms, double received_ms);
  // Returns the local time minus the remote time. Requires at least one call of addQuery.
  [[nodiscard]] double getOffsetMs() const;

 private:
  struct Query {
    double received_ms;
    double offset_ms;
    double max_error_ms;
  };

  std::deque<Query> queries_;
};

// Converts the timestamps of a stream to the local clock. A measured offset is used while it is consistent with the
// arrival times. Otherwise the timestamps are not on the clock that was measured, and a ClockAligner maps them.
class RemoteClock {
 public:
  // `samples` arrived together at `arrival_ms`. `measured_offset_ms` is the local time minus the remote time.
  void alignSamples(std::span<TrackerSample> samples, std::optional<double> measured_offset_ms, double arrival_ms);

 private:
  ClockAligner aligner_;
  std::optional<double> previous_remote_ms_;
};

}  // namespace gazewright::tracker
