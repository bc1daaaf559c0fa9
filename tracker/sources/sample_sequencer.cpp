#include "tracker/sources/sample_sequencer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "tracker/sources/remote_clock.h"

namespace gazewright::tracker {

void SampleSequencer::addInterval(double interval_ms) {
  constexpr double kMinPeriodMs = 0.1;
  constexpr double kMaxPeriodMs = 100;
  intervals_ms_.push_back(std::clamp(interval_ms, 0.0, kMaxPeriodMs));
  if (intervals_ms_.size() < (period_ms_ ? 256 : 16)) return;
  // The median ignores gaps, but is near 0 if the sender timestamps a burst of samples on arrival.
  const double mean_ms =
      std::ranges::fold_left(intervals_ms_, 0.0, std::plus()) / static_cast<double>(intervals_ms_.size());
  const double median_ms = computeMedian(std::exchange(intervals_ms_, {}));
  period_ms_ = std::max(kMinPeriodMs, median_ms < mean_ms / 4 ? mean_ms : median_ms);
  queue_->setRate(1000 / *period_ms_);
}

void SampleSequencer::queueSample(TrackerSample sample, double now_ms) {
  constexpr double kMinStepMs = 0.001;
  constexpr double kSenderJitterMs = 16;  // The default timer resolution of Windows.
  constexpr double kMaxStepCount = 1e9;
  const std::optional<double> previous_input_ms = std::exchange(previous_input_ms_, sample.time_ms);
  double step_count = 1;
  if (previous_input_ms) {
    const double interval_ms = sample.time_ms - previous_output_ms_;
    if (sample.time_ms == *previous_input_ms) {
      sample.time_ms = previous_output_ms_;  // The queue detects a stalled clock by equal times.
    } else if (interval_ms <= 0 && interval_ms >= -kMaxTimestampJitterMs) {
      sample.time_ms = previous_output_ms_ + kMinStepMs;
    } else if (period_ms_ && interval_ms > 2.5 * *period_ms_ + kSenderJitterMs) {
      step_count = std::min(std::round(interval_ms / *period_ms_), kMaxStepCount);
    }
    addInterval(interval_ms);
  }
  previous_output_ms_ = sample.time_ms;
  sequence_number_ += static_cast<std::uint32_t>(step_count);
  if (const std::optional<double> time_ms = queue_->assignTimestamp(sequence_number_, sample.time_ms, now_ms)) {
    sample.time_ms = *time_ms;
    queue_->addSample({sample}, now_ms);
  }
}

}  // namespace gazewright::tracker
