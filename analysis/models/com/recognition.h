#pragma once

#include "analysis/models/com/com_parameters.h"
#include "analysis/models/com/feature_extractor.h"
#include "analysis/models/com/stages.h"

// The two modules that run after a saccade: re-centring with hypothesis, and recognition. Positions are in retina
// pixels.
namespace gazewright::analysis::com {

inline constexpr std::string_view kUnknownClass = "unknown";

// The output of the re-centring and hypothesis module.
struct RecentringResult {
  Point centre_px;
  std::vector<float> hypothesis;           // Probability per group; zeros if the stage is disabled.
  std::optional<std::size_t> group_index;  // The group with probability above 0.5, if any.
};

struct RecognitionResult {
  RecentringResult recentring;
  ObjectRegion region;                     // Its centre is the fixation.
  std::vector<float> class_probabilities;  // Empty if recognition is disabled.
  double novelty = 0;                      // For the best class.
  std::string class_name;                  // A class, or kUnknownClass.
};

[[nodiscard]] RecentringResult recentreFixation(Point start_px, const FeatureExtractor& extractor,
                                                const ComParameters& parameters, const EnabledStages& stages);
[[nodiscard]] RecognitionResult recogniseObject(Point start_px, const FeatureExtractor& extractor,
                                                const ComParameters& parameters, const EnabledStages& stages);

}  // namespace gazewright::analysis::com
