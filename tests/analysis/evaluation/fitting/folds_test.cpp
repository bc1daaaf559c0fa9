#include "analysis/evaluation/fitting/folds.h"

#include <gmock/gmock.h>

namespace gazewright::analysis {
namespace {

TEST(AssignFolds, DuplicateImagesShareAFold) {
  const Stimulus a{.hash = "a"};
  const Stimulus b{.hash = "b"};
  const Stimulus copy_of_a{.hash = "a"};
  const std::array<ViewedImage, 3> images{{{&a}, {&b}, {&copy_of_a}}};
  const FoldAssignment folds = assignFolds(std::array{images.data(), &images[1], &images[2]}, Random(1));
  EXPECT_EQ(folds.fold_count, 2);
  EXPECT_THAT(folds.fold_indices, testing::AnyOf(testing::ElementsAre(0, 1, 0), testing::ElementsAre(1, 0, 1)));
}

}  // namespace
}  // namespace gazewright::analysis
