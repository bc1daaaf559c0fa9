#pragma once

#include "analysis/selection/selection.h"
#include "core/base/random.h"

namespace gazewright::analysis {

struct FoldAssignment {
  std::vector<std::size_t> fold_indices;  // For each image.
  std::size_t fold_count = 0;
};

// Distributes `images` randomly over at most five folds. Images with the same hash share a fold, to prevent leakage
// between training and test images.
[[nodiscard]] FoldAssignment assignFolds(std::span<const ViewedImage* const> images, Random random);

}  // namespace gazewright::analysis
