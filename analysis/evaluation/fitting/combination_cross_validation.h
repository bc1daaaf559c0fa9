#pragma once

#include <string>
#include <vector>

#include "analysis/models/combination/image_fit_data.h"

namespace gazewright::analysis {

// Sp of one predictor over a group's images.
struct GroupScore {
  RunningStatistics scanpath_sp;
  RunningStatistics image_sp;  // Summarises the per-image means.
  std::string_view reason;     // Why scores are missing, if any are.

  void addImage(const RunningStatistics& sp, std::string_view missing_reason);
};

// An image class, or all images, with its fitted weights and scores. Every fitted or selected predictor, including the
// best map, is scored on held-out images.
struct ImageGroup {
  std::string name;
  std::vector<const ImageFitData*> images;

  std::array<ExpectedWeights, kFitMethodCount> weights;  // Fitted to all of `images`.
  std::optional<std::size_t> best_map_index;             // Selected on all of `images`.

  std::array<GroupScore, kFitMethodCount> fits;
  GroupScore best_map;
  GroupScore mean_of_maps;
  GroupScore between_subjects;
  GroupScore centre;
  GroupScore random;
};

// Returns the group of all images, followed by each class in natural sort order. `context` provides the seed, the
// selector and the centre prior.
[[nodiscard]] std::vector<ImageGroup> crossValidateCombination(std::span<const ImageFitData> fit_data,
                                                               const ModelContext& context, const Progress& progress);

}  // namespace gazewright::analysis
