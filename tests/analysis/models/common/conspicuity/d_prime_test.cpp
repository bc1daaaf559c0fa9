#include "analysis/models/common/conspicuity/d_prime.h"

#include <gmock/gmock.h>

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "analysis/models/combination/solvers.h"
#include "analysis/models/common/model.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

using testing::HasSubstr;

Scanpath makeScanpath(std::initializer_list<Point> points) { return {.fixations = toFixations(points)}; }

ExpectedDPrime computeScanpathDPrime(const SaliencyMap& map, double px_per_degree, const Scanpath& path) {
  const PeakRegions regions(map, px_per_degree, {&path, 1});
  return computeDPrimes(map, regions, regions.paths).front();
}

// At 5 pixels per degree, a row of eight 10-pixel blocks inside the border blocks. The two discs overlap the first four
// blocks, and the last four have peaks of 0.1, 0.2, 0.3 and 0.2.
SaliencyMap makeBlockRowMap() {
  SaliencyMap map{cv::Mat1f(30, 100, 0.0F), {100, 30}};
  for (const auto& [x, peak] : {std::pair(15, 1.0F), {35, 0.6F}, {55, 0.1F}, {65, 0.2F}, {75, 0.3F}, {85, 0.2F}}) {
    map.cells(15, x) = peak;
  }
  map.cells(15, 48) = 0.9F;                     // In a block that overlaps a disc, but outside the disc.
  map.cells(5, 75) = map.cells(15, 95) = 0.9F;  // On the border.
  return map;
}

TEST(DPrime, ComparesDiscsWithUnfixatedInnerBlocks) {
  const double expected = (0.8 - 0.2) / std::sqrt(0.08 + 0.02 / 3);
  EXPECT_NEAR(computeScanpathDPrime(makeBlockRowMap(), 5, makeScanpath({{15, 15}, {35, 15}, {-40, 15}})).value(),
              expected, 1e-6);
}

TEST(DPrime, DerivativesMatchFiniteDifferences) {
  std::vector<double> peaks{0.9, 0.5, 0.7, 0.1, 0.4, 0.2, 0.25};
  const auto compute_d_prime = [&](std::vector<double>* derivatives) {
    return computeDPrime(std::span(peaks).first(3), std::span(peaks).subspan(3), derivatives).value();
  };
  std::vector<double> derivatives;
  for (std::size_t index = 0; index < peaks.size(); ++index) {
    const double initial_value = compute_d_prime(&derivatives);
    peaks[index] += 1e-8;
    EXPECT_NEAR(derivatives.at(index), (compute_d_prime(nullptr) - initial_value) / 1e-8, 1e-5);
  }
}

TEST(DPrime, ReportsReasonWhenUndefined) {
  const auto get_reason = [](const SaliencyMap& map, double px_per_degree, const Scanpath& path) {
    return std::string(computeScanpathDPrime(map, px_per_degree, path).error_or("a value"));
  };
  const Scanpath two_fixations = makeScanpath({{15, 15}, {35, 15}});
  EXPECT_THAT(get_reason(makeBlockRowMap(), 5, makeScanpath({{15, 15}})), HasSubstr("fewer than two fixations"));
  EXPECT_THAT(get_reason(makeBlockRowMap(), 5, {}), HasSubstr("fewer than two fixations"));
  EXPECT_THAT(get_reason(makeBlockRowMap(), 50, two_fixations), HasSubstr("fewer than two blocks"));
  EXPECT_THAT(get_reason({cv::Mat1f(30, 100, 0.3F), {100, 30}}, 5, two_fixations), HasSubstr("all alike"));
}

// Multi-scale colour noise, with uniformly random scanpaths.
class MixtureTest : public testing::Test {
 protected:
  static QImage makeNoiseImage() {
    QImage image(400, 300, QImage::Format_RGB32);
    cv::Mat sum(300, 400, CV_8UC4, image.bits());
    sum.setTo(0);
    cv::RNG generator(2);
    for (const int side : {10, 30, 90}) {
      cv::Mat4b layer(side, side);
      generator.fill(layer, cv::RNG::UNIFORM, 0, 85);
      cv::resize(layer, layer, sum.size());
      sum += layer;
    }
    return image;
  }

  std::vector<Scanpath> sampleScanpaths() {
    std::vector<Scanpath> scanpaths(6);
    for (Scanpath& path : scanpaths) {
      for (int i = 0; i < 8; ++i)
        path.fixations.push_back({{random.sampleUniform(0, 399), random.sampleUniform(0, 299)}});
    }
    return scanpaths;
  }

  MapWeights sampleWeights() {
    MapWeights weights;
    for (double& weight : weights) weight = 0.01 + std::pow(random.sampleUniform(), 4);
    return weights;
  }

  [[nodiscard]] double computeExactDPrime(const MapWeights& weights, std::size_t scanpath_index) const {
    return computeDPrimes(maps.combineMaps(weights), regions, regions.paths)[scanpath_index].value();
  }

  Random random{4};
  ConspicuityMaps maps{makeNoiseImage(), 12};
  std::vector<Scanpath> paths = sampleScanpaths();
  PeakRegions regions{maps[0], 12, paths};
  PeakTable peaks{maps, regions};
};

TEST_F(MixtureTest, PruningApproximatesDPrimeWithFewCells) {
  EXPECT_LT(peaks.getCellCount(), maps.getStack().cols / 3);
  RunningStatistics errors;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    for (int map = 0; map < kMapCount; ++map) {
      EXPECT_NEAR(peaks.computeDPrimeSum(makeSingleMapWeights(map), index).sum,
                  computeExactDPrime(makeSingleMapWeights(map), index), 1e-5);
      const MapWeights weights = sampleWeights();
      errors.add(std::abs(peaks.computeDPrimeSum(weights, index).sum - computeExactDPrime(weights, index)));
    }
  }
  EXPECT_LT(errors.getMean().value(), 0.01);
}

TEST_F(MixtureTest, GradientMatchesFiniteDifferences) {
  constexpr double kStep = 1e-4;  // Larger steps cross non-smooth points; smaller ones amplify rounding error.
  const MapWeights weights = sampleWeights();
  const DPrimeSum total = peaks.computeDPrimeSum(weights);
  ASSERT_EQ(total.count, paths.size());
  for (int map = 0; map < kMapCount; ++map) {
    MapWeights above = weights;
    MapWeights below = weights;
    above[map] += kStep;
    below[map] -= kStep;
    EXPECT_NEAR(total.gradient[map],
                (peaks.computeDPrimeSum(above).sum - peaks.computeDPrimeSum(below).sum) / (2 * kStep), 0.01);
  }
}

TEST_F(MixtureTest, AStarIsFeasibleAndBeatsSingleMapsAndRandomSearch) {
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const MapWeights fitted = fitScanpath(maps, regions, peaks, index).value();
    EXPECT_GE(std::ranges::min(fitted), 0);
    EXPECT_NEAR(std::reduce(fitted.begin(), fitted.end()), 1, 1e-12);
    const double fitted_d_prime = peaks.computeDPrimeSum(fitted, index).sum;
    for (int map = 0; map < kMapCount; ++map)
      EXPECT_GE(computeExactDPrime(fitted, index), computeExactDPrime(makeSingleMapWeights(map), index) - 1e-5);
    for (int iteration = 0; iteration < 300; ++iteration)
      EXPECT_GE(fitted_d_prime, peaks.computeDPrimeSum(sampleWeights(), index).sum);
  }
}

TEST(DensestCluster, ReturnsCentreOfTightestCluster) {
  Random random(8);
  std::vector<MapWeights> mixtures;
  for (int i = 0; i < 100; ++i) {
    MapWeights& weights = mixtures.emplace_back();
    const double fraction = i < 40 ? random.sampleUniform(0.68, 0.72) : random.sampleUniform();
    weights[i < 40 ? 2 : 6 + random.sampleIndex(5)] = fraction;
    weights[i < 40 ? 3 : 11 + random.sampleIndex(5)] = 1 - fraction;
  }
  const MapWeights centre = findDensestCluster(mixtures, Random(1)).value();
  EXPECT_NEAR(centre[2], 0.7, 0.01);
  EXPECT_NEAR(centre[3], 0.3, 0.01);
  EXPECT_EQ(findDensestCluster(std::vector(1, makeSingleMapWeights(4)), Random(1)).value(), makeSingleMapWeights(4));
  EXPECT_EQ(findDensestCluster(std::vector(30, makeSingleMapWeights(4)), Random(1)).value(), makeSingleMapWeights(4));
  EXPECT_EQ(findDensestCluster({}, Random(1)).error_or(""), "no scanpath has an A*");
}

TEST(NormalEquations, ClampNegativeWeightToZero) {
  // Unconstrained, the first two weights would be 2 and -1. With the second at zero the first is 1.5.
  NormalEquations equations;
  equations.gram_matrix[0] = {2, 1};
  equations.gram_matrix[1] = {1, 2};
  equations.gram_matrix[2] = {0, 0, 2};
  equations.rhs = {3, 0, 1};
  EXPECT_EQ(equations.solveNonNegative().value(), (MapWeights{0.75, 0, 0.25}));
  equations.rhs = {-1, -1, -1};
  EXPECT_FALSE(equations.solveNonNegative());
}

}  // namespace
}  // namespace gazewright::analysis
