#include "tracker/sources/remote_clock.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace gazewright::tracker {

void RoundTripClock::addQuery(double sent_ms, double remote_ms, double received_ms) {
  constexpr double kWindowMs = 4000;
  constexpr double kMaxDriftMs = 1;  // Within the window.
  const Query query{received_ms, (sent_ms + received_ms) / 2 - remote_ms, (received_ms - sent_ms) / 2};
  // A query that contradicts the new one was made before the remote clock was set.
  std::erase_if(queries_, [&](const Query& earlier) {
    return received_ms - earlier.received_ms > kWindowMs ||
           std::abs(earlier.offset_ms - query.offset_ms) > earlier.max_error_ms + query.max_error_ms + kMaxDriftMs;
  });
  queries_.push_back(query);
}

double RoundTripClock::getOffsetMs() const { return std::ranges::min(queries_, {}, &Query::max_error_ms).offset_ms; }

void RemoteClock::alignSamples(std::span<TrackerSample> samples, std::optional<double> measured_offset_ms,
                               double arrival_ms) {
  constexpr double kMaxLatencyMs = 500;
  const auto is_reset = [](double earlier_ms, double later_ms) {
    return later_ms < earlier_ms - kMaxTimestampJitterMs;
  };
  while (!samples.empty()) {
    const auto last = std::ranges::adjacent_find(samples, is_reset, &TrackerSample::time_ms);
    const std::span run(samples.begin(), last == samples.end() ? last : std::next(last));
    samples = samples.subspan(run.size());
    if (previous_remote_ms_ && is_reset(*previous_remote_ms_, run.front().time_ms)) aligner_ = {};
    previous_remote_ms_ = run.back().time_ms;
    // The last sample has the lowest latency, so it sets the offset for the whole run.
    aligner_.addMessage(run.back().time_ms, arrival_ms);
    double offset_ms = aligner_.toLocalMs(0);
    if (measured_offset_ms && offset_ms - *measured_offset_ms < kMaxLatencyMs)
      offset_ms = std::min(offset_ms, *measured_offset_ms);
    for (TrackerSample& sample : run) sample.time_ms += offset_ms;
  }
}

}  // namespace gazewright::tracker
