#include "analysis/models/common/disc_cover.h"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

using testing::ElementsAre;

SaliencyMap makeRowMap(const std::vector<float>& values) {
  return {cv::Mat1f(cv::Mat1f(values, true).t()), {static_cast<int>(values.size()), 1}};
}

TEST(DiscCover, PrefersTotalMassOverPeakValue) {
  EXPECT_THAT(DiscCover(makeRowMap({0, 0, 2, 2, 2, 0, 0, 0, 0, 5}), 1).selectGreedily(3),
              ElementsAre(Point{3, 0}, Point{8, 0}));
}

// Greedily, the first disc covers the middle three cells (14) and the second 5 more; adjacent discs cover all 22.
TEST(DiscCover, LocalSearchImprovesGreedySelection) {
  DiscCover cover(makeRowMap({0, 3, 5, 5, 4, 3, 2}), 1);
  EXPECT_THAT(cover.selectGreedily(2), ElementsAre(Point{3, 0}, Point{5, 0}));
  cover.refineByLocalSearch();
  EXPECT_THAT(cover.selectGreedily(2), ElementsAre(Point{2, 0}, Point{5, 0}));
}

TEST(BestCover, LargerCountPreservesEarlierPoints) {
  Random random(1);
  SaliencyMap map{cv::Mat1f(30, 40), {400, 300}};
  for (float& value : map.cells) value = std::pow(random.sampleUniform(), 8);
  const std::vector<Point> all_points = computeBestCover(map, 20, 500);
  ASSERT_EQ(all_points.size(), 500);
  for (const int count : {1, 3, 7, 12})
    EXPECT_EQ(computeBestCover(map, 20, count), std::vector(all_points.begin(), all_points.begin() + count));
}

TEST(BestCover, ReturnsCentreForZeroMap) {
  EXPECT_THAT(computeBestCover({cv::Mat1f::zeros(3, 3), {11, 21}}, 20, 2), ElementsAre(Point{5, 10}, Point{5, 10}));
}

}  // namespace
}  // namespace gazewright::analysis
