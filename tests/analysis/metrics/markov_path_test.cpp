#include "analysis/metrics/markov_path.h"

#include <gmock/gmock.h>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

// Objects a, b and c are in a row; a and b are red. In a path, '.' is the background and '!' is outside the image.
class MpdTest : public testing::Test {
 protected:
  [[nodiscard]] std::vector<Visit> makeVisits(std::string_view letters) const {
    Scanpath path;
    for (const char letter : letters) {
      path.fixations.push_back({letter == '!' ? Point{-50, 5} : Point{letter == '.' ? 90 : 20.0 * (letter - 'a'), 5}});
    }
    return findVisits({&stimulus}, path);
  }

  [[nodiscard]] std::optional<double> computeMpd(std::string_view a, std::string_view b,
                                                 Level level = Level::Object) const {
    const States states(stimulus.aois, level);
    return MarkovPath(makeVisits(a), states).computeDistance(MarkovPath(makeVisits(b), states));
  }

  Stimulus stimulus{.size_px = {100, 10},
                    .aois = {{"a", "", "red", "", Box{0, 0, 10, 10}},
                             {"b", "", "red", "", Box{20, 0, 10, 10}},
                             {"c", "", "blue", "", Box{40, 0, 10, 10}}}};
};

TEST_F(MpdTest, MergesFixationsAndBreaksChainOutsideImage) {
  const std::vector<Visit> actual = makeVisits("aab.!.c");
  EXPECT_TRUE(std::ranges::equal(actual, std::array{0U, 1U, 3U, 3U, 2U}, {}, &Visit::object_index));
  EXPECT_TRUE(std::ranges::equal(actual, std::array{false, true, true, false, true}, {}, &Visit::is_linked));
  EXPECT_EQ(actual[0].fixation_count, 2);
}

TEST_F(MpdTest, MatchesAnalyticValues) {
  // The cube of a 3-cycle is the identity in either direction; a 2-cycle is its own cube.
  EXPECT_EQ(computeMpd("abca", "acba"), 0);
  EXPECT_EQ(computeMpd("abca", "abab"), 3 + 2);
  // a goes to b or c with probability 1/2 and both return to a, so the cube equals the matrix.
  EXPECT_EQ(computeMpd("abaca", "abab"), 0.25 + 0.25 + 1);
}

TEST_F(MpdTest, CountsTransitionBetweenSameColourObjects) {
  // [[1/2, 1/2], [1, 0]] cubed is [[5/8, 3/8], [3/4, 1/4]], against [[1, 0], [0, 0]].
  EXPECT_EQ(computeMpd("abca", "abab", Level::Colour), (9 + 9 + 36 + 4) / 64.0);
}

TEST_F(MpdTest, IsUndefinedWithTooFewTransitionsOrNoAttribute) {
  EXPECT_EQ(computeMpd("abc", "abca"), std::nullopt);
  EXPECT_EQ(computeMpd("abca", "abab", Level::Shape), std::nullopt);
}

TEST_F(MpdTest, ComputesChanceLevelForSingleUnnamedAoi) {
  stimulus.aois = {{.region = Box{0, 0, 10, 10}}};
  PerLevel<States> states;
  states[Level::Object] = States(stimulus.aois, Level::Object);
  // Every walk over two states alternates.
  const MarkovPath subject_path(makeVisits("a.a."), states[Level::Object]);
  EXPECT_EQ(computeChanceLevels(makeVisits("a.a."), states, Random(1))[Level::Object].uniform.computeMeanDistance(
                subject_path),
            0);
}

TEST_F(MpdTest, MeanSurrogateDistanceMatchesDirectMean) {
  const States states(stimulus.aois, Level::Object);
  const std::vector<Visit> subject_path = makeVisits("abac.bc!abca");
  const MarkovPath other(makeVisits("ca.cbab"), states);
  Random random(1);
  SurrogatePaths surrogates;
  RunningStatistics distances;
  std::vector<Visit> walk;
  for (int iteration = 0; iteration < 200; ++iteration) {
    iteration % 2 == 0 ? sampleShuffledWalk(subject_path, random, walk)
                       : sampleUniformWalk(subject_path, 3, random, walk);
    ASSERT_TRUE(std::ranges::equal(walk, subject_path, {}, &Visit::is_linked, &Visit::is_linked));
    forEachTransition(walk, states, [](std::size_t from, std::size_t to) { EXPECT_NE(from, to); });
    surrogates.add(MarkovPath(walk, states));
    distances.add(other.computeDistance(MarkovPath(walk, states)));
  }
  EXPECT_NEAR(surrogates.computeMeanDistance(other).value(), distances.getMean().value(), 1e-9);
}

}  // namespace
}  // namespace gazewright::analysis
