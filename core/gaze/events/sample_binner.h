#pragma once

#include <span>
#include <vector>

#include "core/gaze/events/sample_segment.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright::inline core {

// Groups valid samples into short bins. Lost samples and timestamp gaps both become gaps between bins, and duplicate
// timestamps are merged.
class SampleBinner {
 public:
  // A bin contains the samples up to `width_ms` after its first sample. A step that exceeds the sampling interval by
  // kMaxDropoutMs is always a gap; with `detects_short_gaps`, so is one that leaves room for two absent samples.
  SampleBinner(double width_ms, bool detects_short_gaps)
      : width_ms_(width_ms), detects_short_gaps_(detects_short_gaps) {}

  // Appends the completed bins to `bins`. Throws Error if a timestamp decreases or is not finite.
  void pushSamples(std::span<const GazeSample> samples, std::vector<SampleSegment>& bins);
  void flushBin(std::vector<SampleSegment>& bins);

  // Returns the extent of all samples so far; the last sample lasts the mean sampling interval.
  [[nodiscard]] SampleSegment getRecordingExtent() const {
    return {0, sample_count_, first_ms_, last_ms_ + interval_ms_};
  }
  // Returns the confirmed duration of the current loss, or 0 if a bin is open.
  [[nodiscard]] double getLossDurationMs() const {
    return open_bin_.position_count > 0 ? 0 : last_ms_ - open_bin_.end_ms;
  }

 private:
  // Returns false if `sample.time_ms` decreases or is not finite.
  [[nodiscard]] bool addSample(const GazeSample& sample, std::vector<SampleSegment>& bins);
  void closeBin(double end_ms, std::vector<SampleSegment>& bins);

  double width_ms_;
  bool detects_short_gaps_;
  SampleSegment open_bin_;
  std::size_t sample_count_ = 0;
  double first_ms_ = 0;
  double last_ms_ = 0;
  double interval_ms_ = 0;  // Running mean of the sampling interval, excluding long gaps.
  double interval_count_ = 0;
};

}  // namespace gazewright::inline core
