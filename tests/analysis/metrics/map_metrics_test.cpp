#include "analysis/metrics/map_metrics.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gazewright::analysis {
namespace {

QImage makeRowMap(const std::vector<std::uint16_t>& values) {
  QImage map(static_cast<int>(values.size()), 1, QImage::Format_Grayscale16);
  std::ranges::copy(values, reinterpret_cast<std::uint16_t*>(map.bits()));
  return map;
}

double computeAucJudd(const QImage& map, const std::vector<Point>& positions_px) {
  const std::vector<double> contributions = computeAucJuddContributions(sampleMap(map, positions_px), map.width());
  return std::reduce(contributions.begin(), contributions.end()) / static_cast<double>(contributions.size());
}

TEST(Nss, EqualsZScoreAtNearestPixel) {
  // The mean is 5 and the standard deviation 2.
  const auto samples =
      sampleMap(makeRowMap({2, 4, 4, 4, 5, 5, 7, 9}), std::vector<Point>{{6.5, 0}, {6.49, 0}, {-0.5, 0}});
  EXPECT_EQ(samples[0].nss, 2);
  EXPECT_EQ(samples[1].nss, 1);
  EXPECT_EQ(samples[2].nss, -1.5);
}

TEST(AucJudd, EqualsAreaUnderRocCurve) {
  // The ROC curve passes through (0, 0), (1/4, 1/2), (3/4, 1) and (1, 1).
  EXPECT_DOUBLE_EQ(computeAucJudd(makeRowMap({60, 50, 40, 30, 20, 10}), {{1, 0}, {4, 0}}),
                   1.0 / 16 + 3.0 / 8 + 1.0 / 4);
  EXPECT_EQ(computeAucJudd(makeRowMap({60, 50, 40, 30}), {{0, 0}, {1, 0}}), 1);
}

TEST(MapMetrics, ConstantMapScoresChanceLevel) {
  const QImage constant_map = makeRowMap({7, 7, 7, 7});
  EXPECT_EQ(computeAucJudd(constant_map, {{0, 0}, {2, 0}}), 0.5);
  EXPECT_EQ(sampleMap(constant_map, std::vector<Point>{{1, 0}})[0].nss, 0);
  EXPECT_FALSE(computeCorrelation(std::vector<float>{7, 7}, std::vector<float>{1, 2}));
}

TEST(Cc, EqualsPearsonCorrelation) {
  EXPECT_NEAR(computeCorrelation(std::vector<float>{1, 2, 3}, std::vector<float>{1, 3, 2}).value(), 0.5, 1e-12);
}

TEST(Density, SingleFixationGivesOneDegreeGaussian) {
  Density density({800, 600}, 20);
  density.add(std::vector<Fixation>{{{402, 302}}, {{5000, 0}}});
  density.normalise();
  const double expected_peak = 100 / (2 * std::numbers::pi);
  EXPECT_NEAR(density.interpolateAt({402, 302}), expected_peak, 0.01);
  EXPECT_NEAR(density.interpolateAt({422, 302}), expected_peak * std::exp(-0.5), 0.01);
}

TEST(Density, SupportsDurationWeighting) {
  Density density({800, 600}, 20);
  density.add(std::vector<Fixation>{{{102, 302}, {}, 100}, {{602, 302}, {}, 300}}, Density::Weight::Duration);
  EXPECT_NEAR(density.interpolateAt({602, 302}) / density.interpolateAt({102, 302}), 3, 1e-5);
}

}  // namespace
}  // namespace gazewright::analysis
