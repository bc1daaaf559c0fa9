#include <gmock/gmock.h>

#include "analysis/aoi/aoi_measures.h"
#include "analysis/statistics/bootstrap.h"
#include "analysis/statistics/markov_chain.h"
#include "analysis/statistics/transition_test.h"

namespace gazewright::analysis {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Bootstrap, WeightsWithinImageThenAveragesImages) {
  const Observations values{{{1, 0, {}, 3}, {5, 1, {}, 1}}, {{10, 0}, {{}, 1}}, {}};
  const Estimate estimate = Bootstrap(2, 3, Random(1)).computeEstimate(values);
  EXPECT_EQ(estimate.mean, 6);
  EXPECT_EQ(estimate.count, 3);
  EXPECT_EQ(estimate.missing_count, 1);
  EXPECT_EQ(estimate.image_count, 2);
}

TEST(Bootstrap, ClampsIntervalToRange) {
  const Estimate clamped = Estimate{.ci_low = -0.5, .ci_high = 0.9}.clampInterval(0, 1);
  EXPECT_EQ(clamped.ci_low, 0);
  EXPECT_EQ(clamped.ci_high, 0.9);
}

TEST(Bootstrap, ConstantRateHasWilsonInterval) {
  const auto estimate_rate = [](double value) {
    return Bootstrap(2, 5, Random(1))
        .computeEstimate(Observations(5, {{value, 0}, {value, 1}}))
        .widenToWilsonInterval();
  };
  // For 10 of 10, the lower bound is 10 / (10 + 1.96²).
  EXPECT_NEAR(estimate_rate(1).ci_low.value(), 0.7225, 1e-4);
  EXPECT_EQ(estimate_rate(1).ci_high, 1);
  EXPECT_EQ(estimate_rate(0).ci_low, 0);
  EXPECT_NEAR(estimate_rate(0).ci_high.value(), 0.2775, 1e-4);
}

TEST(Bootstrap, RateRetainsBoundOutsideWilsonInterval) {
  const Estimate rate = Estimate{.mean = 0.5, .ci_low = 0.1, .ci_high = 0.55, .count = 100}.widenToWilsonInterval();
  EXPECT_EQ(rate.ci_low, 0.1);
  EXPECT_NEAR(rate.ci_high.value(), 0.5962, 1e-4);  // 0.5 + 0.98 / sqrt(100 + 1.96²).
}

TEST(Bootstrap, HasNoIntervalForOnePairOnOneImage) {
  const Estimate estimate = Bootstrap(2, 1, Random(1)).computeEstimate({{{1, 0, 1}, {2, 1, 0}}});
  EXPECT_EQ(estimate.mean, 1.5);
  EXPECT_FALSE(estimate.ci_low);
}

TEST(Bootstrap, ExpandsIntervalByStudentsT) {
  // The resampled means of two images are -1, 0 and 1. With one degree of freedom, t is tan(0.475 pi).
  const Estimate estimate = Bootstrap(0, 2, Random(1)).computeEstimate({{{-1}}, {{1}}});
  EXPECT_NEAR(estimate.ci_high.value(), std::tan(0.475 * std::numbers::pi) / 1.959964 * std::sqrt(2), 1e-9);
}

// An interval that treated the 1,320 pairs as independent would have a coverage of about 20%.
TEST(Bootstrap, HasNominalCoverageForDependentPairs) {
  constexpr std::size_t kSubjects = 12;
  constexpr std::size_t kImages = 20;
  Random random(5);
  int covered_count = 0;
  for (int iteration = 0; iteration < 200; ++iteration) {
    std::array<double, kSubjects> subject_effects{};
    for (double& effect : subject_effects) effect = random.sampleNormal();
    Observations values(kImages);
    for (auto& image : values) {
      const double effect = random.sampleNormal();
      for (std::size_t a = 0; a < kSubjects; ++a) {
        for (std::size_t b = 0; b < a; ++b)
          image.push_back({effect + subject_effects[a] + subject_effects[b] + random.sampleNormal(), a, b});
      }
    }
    const Estimate estimate = Bootstrap(kSubjects, kImages, random.fork(iteration)).computeEstimate(values);
    covered_count += estimate.ci_low.value() < 0 && estimate.ci_high.value() > 0 ? 1 : 0;
  }
  EXPECT_THAT(covered_count, testing::AllOf(testing::Ge(184), testing::Le(198)));
}

// Each value is the mean similarity to the other subjects, so a subject's effect enters the overall mean twice.
TEST(Bootstrap, HasNominalCoverageForLeaveOneOutValues) {
  constexpr std::size_t kSubjects = 6;
  constexpr std::size_t kImages = 8;
  Random random(7);
  std::array<int, 2> covered_counts{};  // Without and with the flag.
  for (int iteration = 0; iteration < 150; ++iteration) {
    std::array<double, kSubjects> effects{};
    for (double& effect : effects) effect = random.sampleNormal();
    const double effect_sum = std::ranges::fold_left(effects, 0.0, std::plus());
    Observations values(kImages);
    for (auto& image : values) {
      for (std::size_t a = 0; a < kSubjects; ++a)
        image.push_back({effects[a] + (effect_sum - effects[a]) / (kSubjects - 1) + random.sampleNormal(0, 0.7), a});
    }
    const Bootstrap bootstrap(kSubjects, kImages, random.fork(iteration));
    for (const bool is_leave_one_out : {false, true}) {
      for (Observation& observation : std::views::join(values)) observation.is_leave_one_out = is_leave_one_out;
      const Estimate estimate = bootstrap.computeEstimate(values);
      covered_counts[is_leave_one_out ? 1 : 0] += estimate.ci_low.value() < 0 && estimate.ci_high.value() > 0 ? 1 : 0;
    }
  }
  EXPECT_LT(covered_counts[0], 0.88 * 150);
  EXPECT_GE(covered_counts[1], 0.9 * 150);
}

TEST(Bootstrap, PairedComparisonDetectsSmallConstantDifference) {
  Random random(2);
  Observations a(15);
  Observations b(15);
  for (std::size_t image = 0; image < a.size(); ++image) {
    const double image_effect = random.sampleNormal(0, 5);
    for (std::size_t subject = 0; subject < 8; ++subject) {
      a[image].push_back({image_effect + 0.2 + random.sampleNormal(0, 0.1), subject});
      b[image].push_back({image_effect + random.sampleNormal(0, 0.1), subject});
    }
  }
  const Bootstrap bootstrap(8, 15, Random(1));
  EXPECT_LT(bootstrap.computeEstimate(a).ci_low.value(), bootstrap.computeEstimate(b).mean.value());
  const Estimate difference = bootstrap.computeEstimate(computeDifferences(a, b));
  EXPECT_NEAR(difference.mean.value(), 0.2, 0.04);
  EXPECT_GT(difference.ci_low.value(), 0.1);
  EXPECT_LT(difference.p_value.value(), 0.01);
}

TEST(MarkovChain, MatchesAnalyticDistributionAndEntropies) {
  // 0 goes to 1 or 2, and both return to 0, so the chain has period two.
  const auto chain =
      computeChainStatistics(std::vector<TransitionCount>{{0, 1, 3}, {0, 2, 3}, {1, 0, 1}, {2, 0, 5}}, 4).value();
  EXPECT_THAT(chain.stationary_distribution, Pointwise(DoubleNear(1e-10), {0.5, 0.25, 0.25, 0.0}));
  EXPECT_NEAR(chain.stationary_entropy_bits, 1.5, 1e-10);
  EXPECT_NEAR(chain.transition_entropy_bits, 0.5, 1e-10);
}

TEST(MarkovChain, RestartsFromStateWithoutOutgoingTransitions) {
  const auto chain = computeChainStatistics(std::vector<TransitionCount>{{0, 1, 1}, {1, 2, 1}}, 3).value();
  EXPECT_THAT(chain.stationary_distribution, Pointwise(DoubleNear(1e-10), {0.2, 0.4, 0.4}));
  EXPECT_FALSE(computeChainStatistics({}, 3));
}

States makeLetterStates(std::size_t count) {
  std::vector<Aoi> aois;
  aois.reserve(count);
  for (std::size_t i = 0; i < count; ++i) aois.push_back({std::string(1, static_cast<char>('a' + i))});
  return {aois, Level::Object};
}

std::vector<Visit> makeVisits(const std::vector<std::size_t>& objects) {
  std::vector<Visit> visits;
  visits.reserve(objects.size());
  for (const std::size_t object : objects) visits.push_back({object, !visits.empty(), visits.size(), 1});
  return visits;
}

// Tests random walks in which a is twice as frequent as the others. c is forced after b with `bias_probability`.
std::vector<TransitionTest> testRandomWalks(double bias_probability, Random& random) {
  const States states = makeLetterStates(5);
  std::vector<std::vector<Visit>> walks;
  while (walks.size() < 12) {
    std::vector<std::size_t> objects{0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4};
    random.shuffle(objects);
    for (std::size_t i = 1; i < objects.size(); ++i) {
      if (objects[i - 1] == 1 && random.sampleBernoulli(bias_probability)) objects[i] = 2;
    }
    if (std::ranges::adjacent_find(objects) == objects.end()) walks.push_back(makeVisits(objects));
  }
  std::vector<VisitSequence> sequences;
  sequences.reserve(walks.size());
  for (const auto& walk : walks) sequences.push_back({walk, &states});
  return testTransitions(sequences, random.fork(1));
}

TEST(TransitionTest, DetectsSyntheticTransitionBias) {
  Random random(1);
  const auto tests = testRandomWalks(0.9, random);
  const TransitionTest& lowest_p = *std::ranges::min_element(tests, {}, &TransitionTest::p_adjusted);
  EXPECT_EQ(lowest_p.from + lowest_p.to, "bc");
  EXPECT_LE(lowest_p.p_adjusted, 0.005);
}

TEST(TransitionTest, ControlsFamilyWiseErrorRateUnderNull) {
  Random random(2);
  int false_positive_count = 0;
  for (int iteration = 0; iteration < 200; ++iteration) {
    false_positive_count +=
        std::ranges::min(testRandomWalks(0, random), {}, &TransitionTest::p_adjusted).p_adjusted <= 0.05;
  }
  EXPECT_THAT(false_positive_count, testing::AllOf(testing::Ge(2), testing::Le(18)));
}

TEST(TransitionTest, PermutationsExcludeSelfTransitions) {
  // Six orders of a, a, b and c have no repeat: abac, acab, abca, acba, baca and caba. Four contain ab.
  const States states = makeLetterStates(3);
  const auto visits = makeVisits({0, 1, 0, 2});
  const auto tests = testTransitions(std::vector<VisitSequence>(30, {visits, &states}), Random(1));
  ASSERT_EQ(tests[0].from + tests[0].to, "ab");
  EXPECT_NEAR(tests[0].expected_count / 30, 4.0 / 6, 0.03);
}

TEST(AoiMeasures, UnfixatedAoiHasNoLatency) {
  const std::vector<Fixation> fixations{{{}, 100, 200}, {{}, 330, 150}, {{}, 500, 100}, {{}, 1500, 50}, {{}, 1600, 70}};
  // The fourth fixation follows a tracking loss and is on the same AOI as the third.
  const std::vector<Visit> visits{{0, false, 0, 2}, {1, true, 2, 1}, {1, false, 3, 1}, {0, true, 4, 1}};
  const auto measures = measureAois(fixations, visits, 3);
  EXPECT_EQ(measures[0].first_fixation_ms, 100);
  EXPECT_EQ(measures[0].dwell_ms, 420);
  EXPECT_EQ(measures[0].fixation_count, 3);
  EXPECT_EQ(measures[0].revisit_count, 1);
  EXPECT_EQ(measures[1].visit_count, 2);
  EXPECT_EQ(measures[1].revisit_count, 0);
  EXPECT_EQ(measures[2].first_fixation_ms, std::nullopt);
  EXPECT_EQ(measures[2].dwell_ms, 0);
}

}  // namespace
}  // namespace gazewright::analysis
