#pragma once

#include <span>
#include <vector>

#include "core/gaze/events/detector.h"
#include "core/gaze/events/sample_segment.h"

namespace gazewright::inline core {

// Finds saccades that were not recorded: losses after which gaze rests at another position than before.
class JumpDetector {
 public:
  // The number of later bins that must be appended before a bin is labelled, unless the series ends sooner.
  static constexpr std::size_t kLookaheadBins = 8;

  explicit JumpDetector(double px_per_degree) : px_per_degree_(px_per_degree) {}

  void appendBins(std::span<const SampleSegment> bins) { bins_.append_range(bins); }
  // `labels` belong to the next unlabelled bins. Changes Stationary to FixationStart for each bin that follows a jump.
  void markJumps(std::span<BinLabel> labels);
  // Starts a new series. All bins must have been labelled.
  void reset() { *this = JumpDetector(px_per_degree_); }

 private:
  [[nodiscard]] bool isJumpBefore(std::size_t index) const;
  [[nodiscard]] double estimateNoisePx(std::size_t index) const;

  double px_per_degree_;
  std::vector<SampleSegment> bins_;  // Recent labelled bins, then the unlabelled ones.
  std::size_t labelled_count_ = 0;
  std::size_t stationary_count_ = 0;  // Labelled bins since the last movement or jump.
};

}  // namespace gazewright::inline core
