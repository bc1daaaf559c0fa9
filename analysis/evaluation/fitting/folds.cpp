#include "analysis/evaluation/fitting/folds.h"

namespace gazewright::analysis {

FoldAssignment assignFolds(std::span<const ViewedImage* const> images, Random random) {
  constexpr std::size_t kMaxFoldCount = 5;
  std::vector shuffled(std::from_range, images);
  random.shuffle(shuffled);
  std::map<std::string, std::size_t> fold_by_hash;
  for (const ViewedImage* image : shuffled)
    fold_by_hash.try_emplace(image->stimulus->hash, fold_by_hash.size() % kMaxFoldCount);
  FoldAssignment folds{.fold_count = std::min(fold_by_hash.size(), kMaxFoldCount)};
  for (const ViewedImage* image : images) folds.fold_indices.push_back(fold_by_hash[image->stimulus->hash]);
  return folds;
}

}  // namespace gazewright::analysis
