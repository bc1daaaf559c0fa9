#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tracker/sources/sample_queue.h"

namespace gazewright::tracker {

// Queues the samples of a stream that has neither sequence numbers nor a reliable nominal rate. It measures the rate,
// and derives the number of missing samples from the timestamps.
class SampleSequencer {
 public:
  static constexpr double kInitialRateHz = 60;

  // `queue` must outlive this object.
  explicit SampleSequencer(SampleQueue& queue) : queue_(&queue) {}

  // The time of `sample` is on the local clock.
  void queueSample(TrackerSample sample, double now_ms);

 private:
  void addInterval(double interval_ms);

  SampleQueue* queue_;
  std::uint32_t sequence_number_ = 0;
  std::optional<double> previous_input_ms_;
  double previous_output_ms_ = 0;
  std::vector<double> intervals_ms_;  // Since the last estimate of `period_ms_`.
  std::optional<double> period_ms_;
};

}  // namespace gazewright::tracker
