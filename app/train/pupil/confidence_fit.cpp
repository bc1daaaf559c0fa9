#include "app/train/pupil/confidence_fit.h"

#include <ranges>

#include "core/nn/newton.h"
#include "tracker/pupil/eye_detector.h"

namespace gazewright::train {

std::vector<LabelledDetection> labelDetections(std::span<const EyeExample> examples) {
  std::array<std::vector<LabelledDetection>, kShardCount> shards;
  const auto label_example = [&](tracker::EyeDetector& detector, std::size_t index) {
    const EyeExample& example = examples[index];
    if (example.visibility == EyeExample::Ambiguous) return;
    const tracker::EyeDetector::PupilDetection best = detector.searchFrame(example.image);
    if (!best.is_edge_measured) return;
    shards[index % kShardCount].push_back(
        {best.evidence, example.visibility == EyeExample::Visible &&
                            distance(best.pupil.centre, example.pupil->centre) < 0.2 * example.scale_px});
  };
  forEachInShards(examples.size(), [] { return tracker::EyeDetector(); }, label_example);
  return shards | std::views::join | std::ranges::to<std::vector>();
}

// A small ridge penalty keeps the weights finite if the classes are linearly separable.
tracker::ConfidenceModel fitConfidence(std::span<const LabelledDetection> detections) {
  constexpr double kRidge = 1e-3;
  const auto make_model = [](const cv::Vec4d& weights) {
    return tracker::ConfidenceModel{weights[0], weights[1], weights[2], weights[3]};
  };
  const auto compute_cost = [&](const cv::Vec4d& weights) {
    nn::NewtonCost<4> cost{.gradient = weights * kRidge, .hessian = cv::Matx44d::eye() * kRidge};
    for (const auto& [evidence, is_correct] : detections) {
      const cv::Vec4d terms(evidence.finder_logit, evidence.refiner_logit, evidence.support, 1);
      const double probability = make_model(weights)(evidence);
      cost.hessian += probability * (1 - probability) * terms * terms.t();
      cost.gradient += (probability - (is_correct ? 1 : 0)) * terms;
    }
    return cost;
  };
  return make_model(nn::minimiseByNewton(cv::Vec4d(), compute_cost, {.max_iterations = 20}));
}

}  // namespace gazewright::train
