#include "app/train/events/training_set.h"

#include <numeric>

#include "core/gaze/events/adaptive_detector.h"
#include "core/gaze/events/event_parser.h"

namespace gazewright::train::events {
namespace {

// Replaces the adaptive detector in the parser, so that training uses the same features as parsing.
class FeatureCollector final : public Detector {
 public:
  FeatureCollector(const LabelledTrace& trace, FixationTrainingSet& training_set)
      : trace_(trace), training_set_(training_set) {}

  [[nodiscard]] DetectorParameters getParameters() const override { return AdaptiveDetector(1).getParameters(); }

  void pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) override {
    features_.appendBins(bins);
    for (const SampleSegment& bin : bins) {
      const double sum = std::accumulate(trace_.fixation_probabilities.data() + bin.first_index,
                                         trace_.fixation_probabilities.data() + bin.end_index, 0.0);
      targets_.push_back(static_cast<float>(sum / bin.position_count));
      labels.push_back(BinLabel::Moving);
    }
  }

  void flushBins(std::vector<BinLabel>& /*labels*/) override {
    features_.closeSeries();
    const PlanarBuffer& planes = features_.takeFeatures();
    for (std::size_t column = 0; column < planes.getLength(); ++column) {
      for (std::size_t index = 0; index < BinFeatures::kFeatureCount; ++index)
        training_set_.features.push_back(planes[index][column]);
      const bool is_margin = column < FixationClassifier::kReceptiveRadius ||
                             column >= FixationClassifier::kReceptiveRadius + targets_.size();
      training_set_.targets.push_back(is_margin ? FixationTrainingSet::kNoTarget
                                                : targets_[column - FixationClassifier::kReceptiveRadius]);
    }
    targets_.clear();
  }

 private:
  const LabelledTrace& trace_;
  FixationTrainingSet& training_set_;
  BinFeatures features_{1, FixationClassifier::kReceptiveRadius};
  std::vector<float> targets_;
};

}  // namespace

void FixationTrainingSet::addTrace(const LabelledTrace& trace) {
  parseEvents(trace.samples, std::make_unique<FeatureCollector>(trace, *this));
}

}  // namespace gazewright::train::events
