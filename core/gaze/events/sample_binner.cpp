#include "core/gaze/events/sample_binner.h"

#include <algorithm>
#include <cmath>

#include "core/gaze/events/event_parser.h"

namespace gazewright::inline core {
namespace {

constexpr double kIntervalWindow = 64;  // In samples.
constexpr double kMinIntervalCount = 4;
constexpr double kMaxJitterMs = 8;

}  // namespace

void SampleBinner::pushSamples(std::span<const GazeSample> samples, std::vector<SampleSegment>& bins) {
  if (sample_count_ == 0 && !samples.empty()) first_ms_ = last_ms_ = open_bin_.end_ms = samples.front().time_ms;
  SampleBinner local_copy = *this;  // A local copy can stay in registers.
  auto next = samples.begin();
  while (next != samples.end() && local_copy.addSample(*next, bins)) ++next;
  *this = local_copy;
  if (next == samples.end()) return;
  if (!std::isfinite(next->time_ms - last_ms_)) {
    throw Error("time_ms of sample {} is {}, expected a finite number", sample_count_ + 1, formatValue(next->time_ms));
  }
  throw Error("time_ms decreases from {} to {} at sample {}", formatValue(last_ms_), formatValue(next->time_ms),
              sample_count_ + 1);
}

void SampleBinner::flushBin(std::vector<SampleSegment>& bins) { closeBin(getRecordingExtent().end_ms, bins); }

[[gnu::always_inline]] inline bool SampleBinner::addSample(const GazeSample& sample, std::vector<SampleSegment>& bins) {
  const double step_ms = sample.time_ms - last_ms_;
  if (step_ms < 0 || !std::isfinite(step_ms)) return false;
  const double previous_end_ms = last_ms_ + interval_ms_;
  const double excess_ms = step_ms - interval_ms_;
  const bool is_long_gap = excess_ms > kMaxDropoutMs;
  const bool is_gap = is_long_gap || (excess_ms > kMaxJitterMs && excess_ms > 1.5 * interval_ms_ &&
                                      detects_short_gaps_ && interval_count_ >= kMinIntervalCount);
  if (!is_long_gap && sample_count_ > 0) {
    interval_count_ = std::min(interval_count_ + 1, kIntervalWindow);
    interval_ms_ += (step_ms - interval_ms_) * (1 / interval_count_);
  }
  const bool is_valid = sample.position_px && std::isfinite(sample.position_px->x + sample.position_px->y);
  if (is_gap || !is_valid || sample.time_ms - open_bin_.onset_ms > width_ms_) {
    closeBin(is_gap ? previous_end_ms : sample.time_ms, bins);
  }
  if (is_valid) {
    if (open_bin_.position_count == 0) open_bin_ = {.first_index = sample_count_, .onset_ms = sample.time_ms};
    open_bin_.position_sum_px += *sample.position_px;
    ++open_bin_.position_count;
    if (sample.pupil_px && std::isfinite(*sample.pupil_px)) {
      open_bin_.pupil_sum_px += *sample.pupil_px;
      ++open_bin_.pupil_count;
    }
  }
  last_ms_ = sample.time_ms;
  ++sample_count_;
  return true;
}

[[gnu::always_inline]] inline void SampleBinner::closeBin(double end_ms, std::vector<SampleSegment>& bins) {
  if (open_bin_.position_count == 0) return;
  open_bin_.end_index = sample_count_;
  open_bin_.end_ms = end_ms;
  bins.emplace_back() = open_bin_;
  open_bin_.position_count = 0;
}

}  // namespace gazewright::inline core
