#include "core/gaze/events/jump_detector.h"

#include <algorithm>
#include <ranges>

#include "core/base/descriptive_statistics.h"
#include "core/geometry/point_statistics.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kNoiseHistoryBins = 32;
constexpr std::size_t kPositionBins = 3;  // The median of three ignores a spike at the edge of a loss.
constexpr double kMinJumpDeg = 0.4;
// In median steps between bins. White noise exceeds it at fewer than one loss in 10,000.
constexpr double kMinJumpSteps = 2.5;

Point computeMedianPositionPx(std::span<const SampleSegment> bins) {
  return computeMedianPoint(bins | std::views::transform(&SampleSegment::getMeanPositionPx) |
                            std::ranges::to<std::vector>());
}

}  // namespace

void JumpDetector::markJumps(std::span<BinLabel> labels) {
  for (BinLabel& label : labels) {
    const std::size_t index = labelled_count_++;
    if (label == BinLabel::Stationary && stationary_count_ > 0 && hasLossBetween(bins_[index - 1], bins_[index]) &&
        isJumpBefore(index)) {
      label = BinLabel::FixationStart;
      stationary_count_ = 0;
    }
    stationary_count_ = label == BinLabel::Moving ? 0 : stationary_count_ + 1;
  }
  const std::size_t expired_count = labelled_count_ - std::min(labelled_count_, kNoiseHistoryBins);
  bins_.erase(bins_.begin(), bins_.begin() + static_cast<std::ptrdiff_t>(expired_count));
  labelled_count_ -= expired_count;
}

bool JumpDetector::isJumpBefore(std::size_t index) const {
  const std::span bins(bins_);
  const Point before_px = computeMedianPositionPx(bins.first(index).last(std::min(stationary_count_, kPositionBins)));
  const Point after_px = computeMedianPositionPx(bins.subspan(index) | std::views::take(kPositionBins));
  const double jump_px = distance(before_px, after_px);
  return jump_px > kMinJumpDeg * px_per_degree_ && jump_px > kMinJumpSteps * estimateNoisePx(index);
}

// Returns the median distance between consecutive bins around `index`, leaving out the step to `index` itself.
double JumpDetector::estimateNoisePx(std::size_t index) const {
  std::vector<double> steps_px;
  const std::size_t end_index = std::min(bins_.size(), index + kLookaheadBins);
  for (std::size_t i = index - std::min(index, kNoiseHistoryBins) + 1; i < end_index; ++i) {
    if (i != index) steps_px.push_back(distance(bins_[i - 1].getMeanPositionPx(), bins_[i].getMeanPositionPx()));
  }
  return steps_px.empty() ? 0 : computeMedian(steps_px);
}

}  // namespace gazewright::inline core
