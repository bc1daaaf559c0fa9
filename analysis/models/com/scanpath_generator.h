#pragma once

#include <map>
#include <optional>

#include "analysis/models/com/cortical_map.h"
#include "analysis/models/com/recognition.h"
#include "core/base/random.h"

namespace gazewright::analysis::com {

// One of the highest peaks of the cortical map.
struct SaccadeCandidate {
  cv::Point cell;
  Point position_px;
  double height = 0;  // Map value minus inhibition.
  double amplitude_deg = 0;
};

// The result of one model cycle. Positions are in retina pixels.
struct SaccadeResult {
  std::vector<SaccadeCandidate> candidates;  // Up to 3, highest first. Empty for a blank image (no saccade).
  std::size_t selected_index = 0;
  RecognitionResult recognition;

  [[nodiscard]] Point getFixationPx() const { return recognition.region.centre_px; }
};

// A run of the model on one image, starting at the image centre. It is deterministic until `restartSampling`.
class ScanpathGenerator {
 public:
  // `parameters` must outlive this object.
  ScanpathGenerator(Retina input_retina, const ComParameters& parameters, const EnabledStages& stages);

  SaccadeResult executeSaccade();
  // Starts a new run, in which the peaks' heights are noisy, and each candidate is chosen with a probability
  // proportional to its amplitude's likelihood.
  void restartSampling(Random random);

  [[nodiscard]] const Retina& getRetina() const { return retina_; }
  [[nodiscard]] const FeatureExtractor& getExtractor() const { return extractor_; }
  [[nodiscard]] const Layers& getLayers() const { return layers_; }
  // The weights, map and inhibition that the next executeSaccade() uses.
  [[nodiscard]] const LayerWeights& getWeights() const { return weights_; }
  [[nodiscard]] const cv::Mat1f& getMap() const { return map_; }
  [[nodiscard]] const cv::Mat1f& getInhibition() const { return inhibition_; }

 private:
  void adaptWeights(Point teacher_peak_px);
  [[nodiscard]] std::vector<SaccadeCandidate> findCandidates();
  [[nodiscard]] std::size_t selectCandidate(std::span<const SaccadeCandidate> candidates);
  void applyInhibition(const SaccadeCandidate& peak, const ObjectRegion& region);

  Retina retina_;
  const ComParameters* parameters_;
  EnabledStages stages_;
  FeatureExtractor extractor_;
  Layers layers_;
  LayerWeights weights_{};
  cv::Mat1f map_;
  cv::Mat1f inhibition_;
  std::vector<cv::Point> peaks_;
  Point fixation_px_;
  std::optional<Random> random_;
  std::map<std::pair<double, double>, RecognitionResult> recognition_cache_;  // Keyed by start position.
};

}  // namespace gazewright::analysis::com
