#include "analysis/models/com/recognition.h"

#include <algorithm>
#include <numeric>

namespace gazewright::analysis::com {
namespace {

std::size_t findMaxIndex(const std::vector<float>& scores) { return std::ranges::max_element(scores) - scores.begin(); }

}  // namespace

RecentringResult recentreFixation(Point start_px, const FeatureExtractor& extractor, const ComParameters& parameters,
                                  const EnabledStages& stages) {
  RecentringResult recentring{start_px, std::vector<float>(parameters.groups.size())};
  if (stages.use_recentring) {
    const std::vector<float> shift = parameters.recentring(extractor.computeEdgeFeatures({start_px}));
    const Point end = start_px + Point{shift[0], shift[1]} * (extractor.getRecentringSidePx() / 2);
    const Size size = getPlaneSize(extractor.getSegmentation().getLabels());
    recentring.centre_px = {std::clamp(end.x, 0.0, size.width - 1.0), std::clamp(end.y, 0.0, size.height - 1.0)};
  }
  if (stages.use_hypothesis) {
    recentring.hypothesis = parameters.hypothesis(extractor.computeEdgeFeatures({recentring.centre_px}));
    if (const std::size_t best_index = findMaxIndex(recentring.hypothesis); recentring.hypothesis[best_index] > 0.5F)
      recentring.group_index = best_index;
  }
  return recentring;
}

RecognitionResult recogniseObject(Point start_px, const FeatureExtractor& extractor, const ComParameters& parameters,
                                  const EnabledStages& stages) {
  RecognitionResult result{.recentring = recentreFixation(start_px, extractor, parameters, stages),
                           .class_name = std::string(kUnknownClass)};
  const RecentringResult& recentring = result.recentring;
  result.region =
      stages.use_segmentation ? extractor.findRegionAt(recentring.centre_px) : ObjectRegion{recentring.centre_px};
  if (!stages.use_recognition) {
    if (recentring.group_index) result.class_name = parameters.groups[*recentring.group_index];
    return result;
  }
  const ObjectFeatures features = extractor.computeObjectFeatures({result.region.centre_px}, result.region.cluster);
  result.class_probabilities = parameters.recognition(features);
  const std::size_t best_index =
      findMaxIndex(parameters.combineScores(recentring.hypothesis, result.class_probabilities));
  // Cluttered images produce false positives (typically glasses), so they require a closer match.
  constexpr double kClutterNoveltyFactor = 5;
  const bool is_cluttered = extractor.getSegmentation().getBackgroundFraction() < parameters.min_background_fraction;
  result.novelty =
      parameters.novelty_detectors[best_index].computeNovelty(features) * (is_cluttered ? kClutterNoveltyFactor : 1);
  const bool is_object = std::reduce(result.class_probabilities.begin(), result.class_probabilities.end()) > 0.5F;
  const bool is_too_small =
      stages.use_segmentation && result.region.getAreaPx() < parameters.novelty_detectors[best_index].min_area_px;
  if (is_object && !is_too_small && result.novelty <= 1) result.class_name = parameters.classes[best_index];
  return result;
}

}  // namespace gazewright::analysis::com
