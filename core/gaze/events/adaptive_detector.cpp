#include "core/gaze/events/adaptive_detector.h"

#include <algorithm>

namespace gazewright::inline core {
namespace {

// If a small saccade spans only one or two bins, uncertainty about its timing can keep the log odds of each above 0.
// For bins longer than kCoarseBinMs, a local minimum below kLocalMinimumLogOdds is therefore also labelled Moving.
constexpr double kCoarseBinMs = 10;
constexpr float kLocalMinimumLogOdds = 1;

}  // namespace

DetectorParameters AdaptiveDetector::getParameters() const {
  return {.bin_width_ms = 4.5,
          .min_fixation_ms = 60,
          .bridges_dropouts = true,
          .merge_radius_px = 0.5 * px_per_degree_,
          .spike_px = 2 * px_per_degree_};
}

void AdaptiveDetector::pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) {
  features_.appendBins(bins);
  jump_detector_.appendBins(bins);
  for (const SampleSegment& bin : bins)
    local_minimum_thresholds_.push_back(bin.getDurationMs() > kCoarseBinMs ? kLocalMinimumLogOdds : 0);
  classifyBins(labels);
}

void AdaptiveDetector::flushBins(std::vector<BinLabel>& labels) {
  features_.closeSeries();
  classifyBins(labels);
  jump_detector_.reset();
}

void AdaptiveDetector::classifyBins(std::vector<BinLabel>& labels) {
  const std::span<const float> log_odds = classifier_.computeLogOdds(features_.takeFeatures());
  const std::size_t first_label_index = labels.size();
  auto local_minimum_threshold = local_minimum_thresholds_.begin();
  for (std::size_t i = kLocalMinimumRadius; i + kLocalMinimumRadius < log_odds.size(); ++i, ++local_minimum_threshold) {
    const float threshold = std::max(0.0F, std::min({*local_minimum_threshold, log_odds[i - 1], log_odds[i + 1]}));
    labels.push_back(log_odds[i] > threshold ? BinLabel::Stationary : BinLabel::Moving);
  }
  local_minimum_thresholds_.erase(local_minimum_thresholds_.begin(), local_minimum_threshold);
  static_assert(BinFeatures::kBinsAfter >= JumpDetector::kLookaheadBins);
  jump_detector_.markJumps(std::span(labels).subspan(first_label_index));
}

}  // namespace gazewright::inline core
