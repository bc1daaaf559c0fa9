#pragma once

#include "core/gaze/events/bin_features.h"
#include "core/gaze/events/detector.h"
#include "core/gaze/events/fixation_classifier.h"
#include "core/gaze/events/jump_detector.h"

namespace gazewright::inline core {

// The default method: labels a bin Stationary if the classifier gives fixation a higher probability than movement.
class AdaptiveDetector final : public Detector {
 public:
  explicit AdaptiveDetector(double px_per_degree, const nn::Network& network = FixationClassifier::getBuiltinNetwork())
      : px_per_degree_(px_per_degree),
        features_(px_per_degree, FixationClassifier::kReceptiveRadius + kLocalMinimumRadius),
        classifier_(network),
        jump_detector_(px_per_degree) {}

  [[nodiscard]] DetectorParameters getParameters() const override;
  void pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) override;
  void flushBins(std::vector<BinLabel>& labels) override;

 private:
  static constexpr std::size_t kLocalMinimumRadius = 1;  // In bins.

  void classifyBins(std::vector<BinLabel>& labels);

  double px_per_degree_;
  BinFeatures features_;
  FixationClassifier classifier_;
  JumpDetector jump_detector_;
  std::vector<float> local_minimum_thresholds_;  // One per unlabelled bin.
};

}  // namespace gazewright::inline core
