#include "tracker/sources/correction_fit.h"

#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "core/base/random.h"

namespace gazewright::tracker {
namespace {

constexpr Size kCorrectionScreenPx{1921, 1081};

// Returns nine targets whose left eye reads `distort` of their position, with 2 px of noise.
std::vector<CorrectionTarget> makeCorrectionTargets(const std::function<Point(Point)>& distort, int seed = 1) {
  Random random(seed);
  std::vector<CorrectionTarget> targets;
  for (const double y : {108, 540, 972}) {
    for (const double x : {192, 960, 1728})
      targets.push_back(
          {{x, y}, {std::nullopt, distort({x, y}) + Point{random.sampleNormal(0, 2), random.sampleNormal(0, 2)}}});
  }
  return targets;
}

Point correctLeftEye(const TrackerCorrection& correction, Point gaze_px) {
  return correction.correctSample(TrackerSample::fromGaze({0, gaze_px}, Eye::Left))[Eye::Left].position.value();
}

Point distortAffinely(Point p) { return {40 + 0.93 * p.x + 0.02 * p.y, -25 + 1.05 * p.y}; }
Point distortQuadratically(Point p) {
  return {p.x + square(p.x - 960) / 15'000, p.y + (p.x - 960) * (p.y - 540) / 9000};
}

TEST(FitTrackerCorrection, RecoversDistortionBetweenTargets) {
  for (int seed = 0; seed < 20; ++seed) {
    for (const auto distort : {distortAffinely, distortQuadratically}) {
      const auto correction =
          fitTrackerCorrection(makeCorrectionTargets(distort, seed), kCorrectionScreenPx, 0).value();
      for (const Point true_px : {Point{480, 216}, Point{1540, 810}})
        EXPECT_LT(distance(correctLeftEye(correction, distort(true_px)), true_px), 6) << seed;
    }
  }
}

TEST(FitTrackerCorrection, UsesMinimalSufficientTerms) {
  const auto summarise = [](const std::function<Point(Point)>& distort) {
    return fitTrackerCorrection(makeCorrectionTargets(distort), kCorrectionScreenPx, 0).value().formatSummary();
  };
  EXPECT_EQ(summarise([](Point p) { return p; }), "correction (none)");
  EXPECT_EQ(summarise([](Point p) { return p + Point{30, -20}; }), "correction (left: offset)");
  EXPECT_EQ(summarise(distortAffinely), "correction (left: affine)");
  EXPECT_EQ(summarise(distortQuadratically), "correction (left: quadratic)");
  EXPECT_EQ(summarise([](Point) { return Point{100, 100}; }), "correction (none)");
}

TEST(FitTrackerCorrection, IgnoresTwoMissedTargets) {
  std::vector<CorrectionTarget> targets = makeCorrectionTargets(distortAffinely);
  targets[0].gaze_px[1] = targets[4].gaze_px[1];
  targets[5].gaze_px[1] = Point{1500, 800};
  const auto correction = fitTrackerCorrection(targets, kCorrectionScreenPx, 0).value();
  EXPECT_LT(distance(correctLeftEye(correction, distortAffinely({300, 200})), {300, 200}), 6);
}

TEST(FitTrackerCorrection, EyeWithoutGazeTakesCorrectionOfCombinedSignal) {
  std::vector<CorrectionTarget> targets = makeCorrectionTargets(distortAffinely);
  for (CorrectionTarget& target : targets) target.gaze_px = {target.gaze_px[1]};
  const auto correction = fitTrackerCorrection(targets, kCorrectionScreenPx, 0).value();
  EXPECT_LT(distance(correctLeftEye(correction, distortAffinely({300, 200})), {300, 200}), 6);
  EXPECT_EQ(correction.formatSummary(), "correction (mean: affine)");
}

TEST(FitTrackerCorrection, FailsWithThreeTargets) {
  EXPECT_FALSE(fitTrackerCorrection(std::span<const CorrectionTarget>(makeCorrectionTargets(distortAffinely)).first(3),
                                    kCorrectionScreenPx, 0));
}

TEST(CorrectionTarget, TakesMedianOfSecondHalf) {
  std::vector<TrackerSample> samples;
  for (const double x : {0, 0, 0, 0, 10, 12, 90, 11, 0})
    samples.push_back(TrackerSample::fromGaze({100.0 * static_cast<double>(samples.size()), Point{x, 5}}, Eye::Left));
  samples[5][Eye::Right].position = Point{1, 1};
  const CorrectionTarget target = CorrectionTarget::fromSamples({}, {0, 800}, samples);
  EXPECT_THAT(target.gaze_px, testing::ElementsAre(std::nullopt, Point{11.5, 5}, std::nullopt));
}

TEST(ApplyTrackerCorrections, UsesLatestStartedCorrection) {
  const std::vector<TrackerCorrection> corrections{{10, {100, 100}, {std::vector{Point{1, 0}}}},
                                                   {20, {101, 101}, {std::vector<Point>{{0, 2}, {101, 0}, {0, 0}}}}};
  std::vector samples{TrackerSample::fromGaze({9, Point{60, 50}}), TrackerSample::fromGaze({10, Point{60, 50}}),
                      TrackerSample::fromGaze({20, Point{60, 50}}), TrackerSample{21}};
  applyTrackerCorrections(samples, corrections);
  EXPECT_EQ(samples[0][Eye::Mean].position, (Point{60, 50}));
  EXPECT_EQ(samples[1][Eye::Mean].position, (Point{61, 50}));
  EXPECT_LT(distance(samples[2][Eye::Mean].position.value(), {80, 52}), 1e-9);  // u is 20 / 101.
  EXPECT_FALSE(samples[3][Eye::Mean].position);
}

}  // namespace
}  // namespace gazewright::tracker
