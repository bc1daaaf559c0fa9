#include <algorithm>
#include <limits>

#include "core/gaze/events/detector.h"

namespace gazewright::inline core {
namespace {

class BoundingBox {
 public:
  void addPoint(Point point) {
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
  }
  [[nodiscard]] double getDispersion() const { return (high_.x - low_.x) + (high_.y - low_.y); }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Point low_{kInfinity, kInfinity};
  Point high_{-kInfinity, -kInfinity};
};

// Identification by dispersion threshold (Salvucci and Goldberg 2000): a window of the minimum duration slides until
// its width plus height is within the threshold, and then grows while that condition holds.
class IdtDetector final : public Detector {
 public:
  IdtDetector(double dispersion_px, double window_ms) : dispersion_px_(dispersion_px), window_ms_(window_ms) {}

  [[nodiscard]] DetectorParameters getParameters() const override { return {.min_fixation_ms = window_ms_}; }

  void pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) override {
    for (const SampleSegment& bin : bins) {
      if (hasLossBetween(last_bin_, bin)) flushBins(labels);
      last_bin_ = bin;
      bounds_.addPoint(bin.getMeanPositionPx());
      const bool is_within_threshold = bounds_.getDispersion() <= dispersion_px_;
      if (is_fixating_ && is_within_threshold) {
        labels.push_back(BinLabel::Stationary);
        continue;
      }
      window_.push_back(bin);
      if (!is_within_threshold) slideWindow(labels);
      is_fixating_ = meetsMinDuration(window_.front(), bin, window_ms_);
      if (is_fixating_) {
        labels.push_back(BinLabel::FixationStart);
        labels.insert(labels.end(), window_.size() - 1, BinLabel::Stationary);
        window_.clear();
      }
    }
  }

  void flushBins(std::vector<BinLabel>& labels) override {
    labels.insert(labels.end(), window_.size(), BinLabel::Moving);
    window_.clear();
    bounds_ = {};
    is_fixating_ = false;
  }

 private:
  // Retains the longest suffix of the window whose dispersion is within the threshold.
  void slideWindow(std::vector<BinLabel>& labels) {
    BoundingBox expanded_bounds;
    auto first = window_.end();
    for (; first != window_.begin(); --first) {
      expanded_bounds.addPoint(std::prev(first)->getMeanPositionPx());
      if (first != window_.end() && expanded_bounds.getDispersion() > dispersion_px_) break;
      bounds_ = expanded_bounds;
    }
    labels.insert(labels.end(), first - window_.begin(), BinLabel::Moving);
    window_.erase(window_.begin(), first);
  }

  double dispersion_px_;
  double window_ms_;
  SampleSegment last_bin_;
  std::vector<SampleSegment> window_;  // Unlabelled bins.
  BoundingBox bounds_;
  bool is_fixating_ = false;
};

}  // namespace

std::unique_ptr<Detector> makeIdtDetector(double dispersion_px, std::optional<double> window_ms) {
  return std::make_unique<IdtDetector>(dispersion_px, window_ms.value_or(100));
}

}  // namespace gazewright::inline core
