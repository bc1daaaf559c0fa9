#include "tracker/sources/sample_queue.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

namespace gazewright::tracker {
namespace {

constexpr double kMinTimeStepMs = 0.001;  // Minimum interval between two samples.
constexpr double kSampleTimeoutMs = 500;  // A sample delayed by more than this is lost.
constexpr double kAlarmDurationMs = 2000;
constexpr double kClockStallPeriods = 2.5;           // A low-resolution clock may repeat a timestamp.
constexpr double kMaxFirstSampleAgeMs = 5000;        // An older first sample indicates a different clock.
constexpr double kMaxClockLeadMs = 20;               // Drivers that estimate capture times may overshoot slightly.
constexpr std::uint32_t kMaxSkippedCount = 100'000;  // A larger or backward step means that the counter was reset.

}  // namespace

// Some camera drivers add more than 1 to the sequence number for each frame, so the elapsed time limits the count.
std::uint32_t SampleQueue::countSkipped(std::uint32_t sequence_step, double elapsed_ms) {
  if (sequence_step - 1 > kMaxSkippedCount) return 0;
  if (device_ != DeviceType::Camera || elapsed_ms <= 0) return sequence_step - 1;
  const double period_count = elapsed_ms / period_ms_;
  if (period_count < 1.25) sequence_stride_ = sequence_step;
  sequence_stride_ = std::min(sequence_stride_, sequence_step);
  const std::uint32_t frame_count = sequence_step / sequence_stride_;
  return static_cast<std::uint32_t>(std::min<double>(frame_count, std::ceil(period_count))) - 1;
}

std::optional<double> SampleQueue::assignTimestamp(std::uint32_t sequence_number, double device_time_ms,
                                                   double now_ms) {
  const std::optional<double> previous_device_time_ms = std::exchange(device_time_ms_, device_time_ms);
  if (previous_device_time_ms != device_time_ms) device_time_changed_ms_ = now_ms;
  if (now_ms - device_time_changed_ms_ > kClockStallPeriods * period_ms_) {
    fillIdleGap(now_ms);
    raiseAlarm(std::format("The {}'s timestamps have stalled, so its samples are lost.", getDeviceName()), now_ms);
    return std::nullopt;
  }
  const std::uint32_t skipped_count =
      sequence_number_ ? countSkipped(sequence_number - *sequence_number_, device_time_ms - *previous_device_time_ms)
                       : 0;
  sequence_number_ = sequence_number;
  last_received_ms_ = now_ms;

  const double expected_ms =
      last_queued_ms_ ? std::min(now_ms, *last_queued_ms_ +
                                             period_ms_ * (1 + skipped_count - std::min(skipped_count, filled_count_)))
                      : now_ms;
  // Drops the correction if the clock has returned after a transient jump.
  if (std::abs(device_time_ms - expected_ms) <= std::abs(device_time_ms + clock_correction_ms_ - expected_ms))
    clock_correction_ms_ = 0;
  double time_ms = device_time_ms + clock_correction_ms_;
  const bool has_clock_jumped =
      time_ms < last_assigned_ms_.value_or(now_ms - kMaxFirstSampleAgeMs) || time_ms > now_ms + kMaxClockLeadMs;
  if (has_clock_jumped) {
    raiseClockJumpAlarm(time_ms - expected_ms, now_ms);
    clock_correction_ms_ = expected_ms - device_time_ms;
    time_ms = expected_ms;
  }
  last_assigned_ms_ = time_ms;
  if (filled_count_ > 0 && time_ms <= *last_queued_ms_) {
    filled_count_ -= std::min(filled_count_ - 1, skipped_count + 1);
    return std::nullopt;
  }
  if (last_queued_ms_) {
    time_ms = std::max(time_ms, *last_queued_ms_ + kMinTimeStepMs * (skipped_count + 1));
    fillGapBefore(time_ms, skipped_count);
  }
  filled_count_ = 0;
  last_queued_ms_ = time_ms;
  if (!has_clock_jumped) return time_ms;
  addLostSample(time_ms);
  return std::nullopt;
}

void SampleQueue::fillGapBefore(double time_ms, std::uint32_t skipped_count) {
  const double from_ms = *last_queued_ms_;
  const double span_ms = time_ms - from_ms;
  long missing_count = skipped_count;
  // Frames reach the driver in bursts, so only a pause well above that jitter counts as a loss.
  constexpr double kJitterMs = 10;
  const bool is_paused = device_ == DeviceType::Camera && span_ms > (skipped_count + 2.5) * period_ms_ + kJitterMs;
  if (filled_count_ > 0 || is_paused)
    missing_count = std::min<long>(std::lround(span_ms / period_ms_) - 1, kMaxSkippedCount);
  for (long index = 1; index <= missing_count; ++index) addLostSample(from_ms + span_ms * index / (missing_count + 1));
}

void SampleQueue::addSample(SourceSample sample, double now_ms) {
  const std::scoped_lock lock(mutex_);
  disconnect_reason_.reset();
  rate_meter_.addEvent(sample.gaze.time_ms);
  last_added_ms_ = now_ms;
  samples_.push_back(std::move(sample));
}

void SampleQueue::addLostSample(double time_ms) {
  const std::scoped_lock lock(mutex_);
  samples_.push_back({{time_ms}, device_ == DeviceType::Camera ? std::optional(FrameFeatures()) : std::nullopt});
  if (!disconnect_reason_) ++dropped_count_;
}

void SampleQueue::fillIdleGap(double now_ms) {
  if (last_queued_ms_) last_queued_ms_ = std::max(*last_queued_ms_, now_ms - kMaxSkippedCount * period_ms_);
  for (; last_queued_ms_ && *last_queued_ms_ + period_ms_ < now_ms - kSampleTimeoutMs; ++filled_count_) {
    addLostSample(*last_queued_ms_ += period_ms_);
  }
}

double SampleQueue::handleIdle(double now_ms) {
  if (!last_received_ms_) last_received_ms_ = now_ms;
  fillIdleGap(now_ms);
  const double idle_ms = now_ms - *last_received_ms_;
  if (sequence_number_ && idle_ms > kSampleTimeoutMs) {
    raiseAlarm(std::format("The {} has stopped sending {}. {}", getDeviceName(),
                           device_ == DeviceType::Camera ? "frames" : "gaze", idle_remedy_),
               now_ms);
  }
  return idle_ms;
}

void SampleQueue::markDisconnected(std::string reason, double now_ms) {
  sequence_number_.reset();
  last_received_ms_.reset();
  if (last_queued_ms_) filled_count_ = std::max(filled_count_, 1U);  // Fills the gap by time, not by sequence number.
  {
    const std::scoped_lock lock(mutex_);
    disconnect_reason_ = std::move(reason);
    alarm_end_ms_ = 0;
    rate_meter_ = {};
  }
  fillIdleGap(now_ms);
}

void SampleQueue::raiseAlarm(std::string alarm, double now_ms) {
  const std::scoped_lock lock(mutex_);
  alarm_ = std::move(alarm);
  alarm_end_ms_ = now_ms + kAlarmDurationMs;
}

void SampleQueue::raiseClockJumpAlarm(double jump_ms, double now_ms) {
  raiseAlarm(std::format("The {}'s timestamps jumped {} by {:.0f} ms. That sample is lost; the recording continues.",
                         getDeviceName(), jump_ms < 0 ? "backward" : "forward", std::abs(jump_ms)),
             now_ms);
}

std::vector<SourceSample> SampleQueue::takeSamples() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(samples_, {});
}

SourceStatus SampleQueue::getStatus(double now_ms) const {
  const std::scoped_lock lock(mutex_);
  return {.is_connected = !disconnect_reason_,
          .alarm = now_ms < alarm_end_ms_ ? alarm_ : disconnect_reason_.value_or(""),
          .rate_hz = now_ms - last_added_ms_ < kSampleTimeoutMs ? rate_meter_.getRateHz() : std::nullopt,
          .dropped_count = dropped_count_};
}

}  // namespace gazewright::tracker
