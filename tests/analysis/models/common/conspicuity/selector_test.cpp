#include "analysis/models/common/conspicuity/selector.h"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "analysis/models/common/saliency_map.h"
#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

using testing::ElementsAre;

// One cell per pixel. From left to right, the peak heights are 1, 0.9, 0.8 and 0.1.
SaliencyMap makeFourPeakMap() {
  SaliencyMap map{cv::Mat1f(20, 100, 0.0F), {100, 20}};
  for (const auto& [x, height] : {std::pair(10, 1.0F), {13, 0.9F}, {30, 0.8F}, {90, 0.1F}}) map.cells(10, x) = height;
  return map;
}

TEST(WinnerTakeAll, SuppressesPeaksWithinTwoDegrees) {
  EXPECT_THAT(selectPoints(makeFourPeakMap(), Selector::WinnerTakeAll, 2, 3),
              ElementsAre(Point{10, 10}, Point{30, 10}, Point{90, 10}));
}

TEST(WinnerTakeAll, MatchesExhaustiveSearch) {
  Random random(5);
  for (int iteration = 0; iteration < 20; ++iteration) {
    SaliencyMap map{cv::Mat1f(31, 47), {94, 93}};
    for (float& value : map.cells) value = static_cast<float>(random.sampleUniform());
    const double radius_px = random.sampleUniform(3, 15);
    SaliencyMap remaining{map.cells.clone(), map.image_px};
    for (const Point point : selectWinnerTakeAll(map, radius_px, 12)) {
      cv::Point max_cell;
      cv::minMaxLoc(remaining.cells, nullptr, nullptr, nullptr, &max_cell);
      ASSERT_EQ(point, map.getCellCentre(max_cell));
      remaining.forEachCellWithin(max_cell, radius_px, [&](cv::Point cell) { remaining.cells(cell) = -1; });
    }
  }
}

TEST(WinnerTakeAll, RepeatsCentreOfExhaustedFlatMap) {
  EXPECT_THAT(selectWinnerTakeAll({cv::Mat1f(5, 7, 0.0F), {7, 5}}, 50, 2), ElementsAre(Point{3, 2}, Point{3, 2}));
}

TEST(EccentricityClustering, RanksDistantLowPeakAboveNearbyHighPeak) {
  EXPECT_THAT(selectPoints(makeFourPeakMap(), Selector::Clustering, 2, 4),
              ElementsAre(Point{10, 10}, Point{90, 10}, Point{30, 10}, Point{13, 10}));
}

TEST(EccentricityClustering, MatchesNaiveClosestPairMerging) {
  Random random(6);
  SaliencyMap map{cv::Mat1f(600, 900, 0.0F), {900, 600}};
  std::vector<Point> peaks;  // Highest first.
  for (int i = 0; i < 40; ++i) {
    const cv::Point cell(static_cast<int>(3 * random.sampleIndex(300)), static_cast<int>(3 * random.sampleIndex(200)));
    map.cells(cell) = static_cast<float>(50 - i);
    peaks.push_back(map.getCellCentre(cell));
  }
  while (peaks.size() > 7) {
    std::pair<double, std::size_t> closest{INFINITY, 0};
    for (std::size_t low = 0; low < peaks.size(); ++low) {
      for (std::size_t high = 0; high < low; ++high)
        closest = std::min(closest, {distance(peaks[low], peaks[high]), low});
    }
    peaks.erase(peaks.begin() + static_cast<std::ptrdiff_t>(closest.second));
  }
  EXPECT_THAT(selectPoints(map, Selector::Clustering, 10, 7), testing::UnorderedElementsAreArray(peaks));
}

TEST(Selectors, ReturnRequestedCountWithStablePrefix) {
  for (const Selector selector : {Selector::WinnerTakeAll, Selector::Clustering}) {
    const std::vector<Point> all_points = selectPoints(makeFourPeakMap(), selector, 5, 200);
    ASSERT_EQ(all_points.size(), 200);
    for (const int count : {1, 4, 7, 30, 100}) {
      EXPECT_EQ(selectPoints(makeFourPeakMap(), selector, 5, count),
                std::vector(all_points.begin(), all_points.begin() + count));
    }
  }
}

}  // namespace
}  // namespace gazewright::analysis
