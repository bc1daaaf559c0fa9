#pragma once

#include <algorithm>
#include <functional>
#include <thread>

#include "core/base/clock.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::tracker {

// Returns whether `predicate` becomes true within 20 s. The timeout is long because only a failing test reaches it.
inline bool waitUntil(const std::function<bool()>& predicate) {
  for (const double deadline_ms = getMonotonicMs() + 20'000; getMonotonicMs() < deadline_ms;) {
    if (predicate()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

// Accumulates all the samples of a live source.
struct SourceReader {
  std::unique_ptr<GazeSource> source;
  std::vector<SourceSample> samples;

  bool waitForStatus(const std::function<bool(const SourceStatus&)>& predicate) {
    return waitUntil([&] {
      const SourceStatus status = source->getStatus();
      std::ranges::move(source->readSamples(getMonotonicMs()), std::back_inserter(samples));
      return predicate(status);
    });
  }

  bool waitForMoreSamples(std::size_t count) {
    waitForStatus([](const SourceStatus&) { return true; });
    return waitForStatus(
        [&, target_count = samples.size() + count](const SourceStatus&) { return samples.size() >= target_count; });
  }

  bool waitForConnectionState(bool is_connected) {
    return waitForStatus([&](const SourceStatus& status) { return status.is_connected == is_connected; });
  }

  bool waitForAlarm(std::string_view substring) {
    return waitForStatus([&](const SourceStatus& status) { return status.alarm.contains(substring); });
  }

  [[nodiscard]] bool hasIncreasingTimestamps() const {
    return std::ranges::adjacent_find(samples, std::greater_equal(),
                                      [](const SourceSample& sample) { return sample.gaze.time_ms; }) == samples.end();
  }
};

}  // namespace gazewright::tracker
