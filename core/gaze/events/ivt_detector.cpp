#include "core/gaze/events/detector.h"

namespace gazewright::inline core {
namespace {

// Identification by velocity threshold (Salvucci and Goldberg 2000). Velocity is computed between consecutive bins, and
// a value below the threshold makes both stationary, so fixation durations are invariant under time reversal.
class IvtDetector final : public Detector {
 public:
  explicit IvtDetector(double velocity_px_s) : velocity_px_ms_(velocity_px_s / 1000) {}

  // Above 250 Hz, the displacement between consecutive samples is dominated by noise.
  [[nodiscard]] DetectorParameters getParameters() const override {
    return {.bin_width_ms = 3.5, .min_fixation_ms = 60};
  }

  void pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) override {
    for (const SampleSegment& bin : bins) {
      if (last_bin_) labelLastBin(!hasLossBetween(*last_bin_, bin) && isBelowThreshold(*last_bin_, bin), labels);
      last_bin_ = bin;
    }
  }

  void flushBins(std::vector<BinLabel>& labels) override {
    if (last_bin_) labelLastBin(false, labels);
    last_bin_.reset();
  }

 private:
  [[nodiscard]] bool isBelowThreshold(const SampleSegment& from, const SampleSegment& to) const {
    return squaredNorm(to.getMeanPositionPx() - from.getMeanPositionPx()) <
           square(velocity_px_ms_ * (to.onset_ms - from.onset_ms));
  }

  void labelLastBin(bool is_outgoing_slow, std::vector<BinLabel>& labels) {
    labels.push_back(is_incoming_slow_  ? BinLabel::Stationary
                     : is_outgoing_slow ? BinLabel::FixationStart
                                        : BinLabel::Moving);
    is_incoming_slow_ = is_outgoing_slow;
  }

  double velocity_px_ms_;
  std::optional<SampleSegment> last_bin_;
  bool is_incoming_slow_ = false;
};

}  // namespace

std::unique_ptr<Detector> makeIvtDetector(double velocity_px_s) { return std::make_unique<IvtDetector>(velocity_px_s); }

}  // namespace gazewright::inline core
