#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "analysis/statistics/permutation/cluster_permutation.h"
#include "analysis/statistics/permutation/similarity_permutation.h"
#include "tests/analysis/statistics/inference/reference_data.h"
#include "tests/analysis/statistics/inference/simulated_designs.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

// NaN is a missing value. The result refers to `rows`.
TrialFeatures makeFeaturesOfRows(const std::vector<std::vector<double>>& rows) {
  return {rows.front().size(), [&rows](std::size_t trial, std::span<float> values, std::span<float> weights) {
            for (std::size_t feature = 0; feature < values.size(); ++feature) {
              if (std::isnan(rows[trial][feature])) continue;
              values[feature] = static_cast<float>(rows[trial][feature]);
              weights[feature] = 1;
            }
          }};
}

// Returns one feature per trial: `compute_value` plus slight noise.
std::vector<std::vector<double>> makeSingleFeatures(const FactorialDesign& design, const auto& compute_value) {
  Random random(5);
  std::vector<std::vector<double>> rows;
  rows.reserve(design.getTrials().size());
  for (const DesignTrial& trial : design.getTrials())
    rows.push_back({compute_value(trial) + random.sampleNormal(0, 0.1)});
  return rows;
}

double computeOverallP(const FactorialDesign& design, FactorSet effect, const std::vector<std::vector<double>>& rows) {
  return testMatrices(planPermutations(design, effect), makeFeaturesOfRows(rows), {.permutation_count = 999})
      .overall.p_value;
}

class ClusterReference : public testing::TestWithParam<std::string> {};

TEST_P(ClusterReference, MatchesMne) {
  std::vector<DesignTrial> trials;
  std::vector<std::vector<double>> rows;
  std::size_t grid_width = 0;
  forEachReferenceRow("cluster_rows.csv", GetParam(), [&](const CsvReader& row) {
    trials.push_back({readIndex(row, "subject"), 0, readIndex(row, "level")});
    rows.push_back(readNumbers(row, "values"));
    grid_width = readIndex(row, "width");
  });
  const FactorialDesign design(makeFactors({trials.back().cell_index + 1}), trials);
  const std::vector<Cluster> clusters =
      testClusters(planPermutations(design, 1), makeFeaturesOfRows(rows), grid_width, {});
  std::size_t index = 0;
  forEachReferenceRow("cluster_expected.csv", GetParam(), [&](const CsvReader& row) {
    const Cluster& cluster = clusters.at(index++);
    EXPECT_EQ(cluster.feature_indices, readNumbers<std::size_t>(row, "features"));
    EXPECT_NEAR(cluster.mass, readNumbers(row, "mass").at(0), 1e-3);
    // The tolerance is three standard errors of the difference of two Monte Carlo estimates.
    for (const double p : readNumbers(row, "p"))
      EXPECT_NEAR(cluster.p_value, p, 0.001 + 3 * std::sqrt(p * (1 - p) / 2000));
  });
  EXPECT_EQ(index, clusters.size());
}

INSTANTIATE_TEST_SUITE_P(Designs, ClusterReference,
                         testing::Values("between_course", "within_course", "between_map", "within_three"),
                         [](const auto& parameter) { return parameter.param; });

TEST(ClusterPermutation, UsesOnlyTheSubjectsWithAValueInEachBin) {
  // In the second bin, 1, 2, 3 against 5, 6, 7 give t = -4 / √(2 / 3).
  const std::vector<std::vector<double>> rows{{0, 1}, {0, 5}, {1, 2}, {1, 6}, {0, 3}, {0, 7}, {1, NAN}, {1, NAN}};
  const FactorialDesign design = makeCrossedDesign(8, 1, {2}, assignBySubject);
  const std::vector<Cluster> clusters = testClusters(planPermutations(design, 1), makeFeaturesOfRows(rows), 2, {});
  ASSERT_EQ(clusters.size(), 1);
  EXPECT_THAT(clusters[0].feature_indices, testing::ElementsAre(1));
  EXPECT_NEAR(clusters[0].mass, -4 / std::sqrt(2.0 / 3), 1e-4);
}

TEST(ClusterPermutation, IgnoresBinsThatFewSubjectsReach) {
  std::vector<std::vector<double>> rows(40, {NAN, NAN});
  for (std::size_t subject = 0; subject < rows.size(); ++subject) {
    rows[subject][0] = subject < 20 ? 0 : 1;
    if (subject < 6) rows[subject][1] = subject % 2 == 0 ? 0 : 1;
  }
  const FactorialDesign design = makeCrossedDesign(rows.size(), 1, {2}, assignBySubject);
  EXPECT_THAT(testClusters(planPermutations(design, 1), makeFeaturesOfRows(rows), 2, {}), testing::IsEmpty());
}

TEST(PermutationPlan, ExchangesTheUnitsThatCarryTheFactor) {
  EXPECT_EQ(planPermutations(makeCrossedDesign(8, 10, {2}, assignBySubject), 1).unit, PermutationUnit::Subjects);
  const PermutationPlan by_image = planPermutations(makeCrossedDesign(8, 10, {2}, assignByImage), 1);
  EXPECT_EQ(by_image.unit, PermutationUnit::Images);
  EXPECT_EQ(by_image.unit_count, 10);
  const PermutationPlan within = planPermutations(makeCrossedDesign(8, 10, {2}, assignByLatinSquare), 1);
  EXPECT_EQ(within.unit, PermutationUnit::ConditionsWithinSubjects);
  EXPECT_EQ(within.rows_by_block.size(), 8);
}

TEST(PermutationPlan, RejectsDesignsThatCannotReachSignificance) {
  EXPECT_ERROR(planPermutations(makeCrossedDesign(6, 50, {2}, assignBySubject), 1), "6 subjects allow 10 distinct");
  EXPECT_ERROR(planPermutations(makeCrossedDesign(5, 50, {2}, assignByLatinSquare), 1), "5 subjects allow 16 distinct");
  EXPECT_ERROR(planPermutations(makeCrossedDesign(50, 2, {2}, assignByImage), 1), "too few images");
  EXPECT_EQ(planPermutations(makeCrossedDesign(7, 1, {2}, assignBySubject), 1).unit_count, 7);
}

TEST(PermutationPlan, RejectsAFactorWithItsOwnSubjectsAndImages) {
  std::vector<DesignTrial> trials = makeCrossedDesign(10, 10, {2}, assignBySubject).getTrials();
  std::erase_if(trials, [](const DesignTrial& trial) { return trial.image_index % 2 != trial.cell_index; });
  EXPECT_ERROR(planPermutations({makeFactors({2}), trials}, 1), "confounded design");
}

TEST(MatrixPermutation, GivesTheExactPValueOfCompleteSeparation) {
  // Of the 35 partitions of 8 subjects into halves, only the observed one separates them.
  const FactorialDesign design = makeCrossedDesign(8, 1, {2}, assignBySubject);
  std::vector<std::vector<double>> rows =
      makeSingleFeatures(design, [](const DesignTrial& trial) { return 1.0 * trial.cell_index; });
  for (std::size_t subject = 0; subject < rows.size(); ++subject) rows[subject].push_back(subject < 4 ? 0 : 0.1);
  const MatrixTest test =
      testMatrices(planPermutations(design, 1), makeFeaturesOfRows(rows), {.permutation_count = 19'999});
  // The second cell separates the subjects in another partition, which the maximum statistic also counts.
  EXPECT_NEAR(test.cells[0].p_value, 2.0 / 35, 0.005);
  EXPECT_NEAR(test.cells[1].statistic, 0, 1e-6);
  EXPECT_EQ(test.cells[1].p_value, 1);
}

TEST(MatrixPermutation, DoesNotMistakeUnequalSetsOfImagesForAnEffect) {
  // All subjects but one see the even images, whose values are higher, at level 0.
  const auto assign_cell = [](std::size_t subject, std::size_t image) { return (image + (subject == 0 ? 1 : 0)) % 2; };
  const FactorialDesign design = makeCrossedDesign(20, 10, {2}, assign_cell);
  const auto rows =
      makeSingleFeatures(design, [](const DesignTrial& trial) { return trial.image_index % 2 == 0 ? 1.0 : 0.0; });
  EXPECT_GT(computeOverallP(design, 1, rows), 0.2);
}

TEST(MatrixPermutation, SeparatesMainEffectsFromTheInteraction) {
  const FactorialDesign design = makeCrossedDesign(16, 8, {2, 2}, assignMixed);
  const auto crossover =
      makeSingleFeatures(design, [](const DesignTrial& trial) { return trial.cell_index % 3 == 0 ? 1.0 : 0.0; });
  EXPECT_GT(computeOverallP(design, 1, crossover), 0.05);
  EXPECT_GT(computeOverallP(design, 2, crossover), 0.05);
  EXPECT_LT(computeOverallP(design, 3, crossover), 0.005);
  const auto additive = makeSingleFeatures(design, [](const DesignTrial& trial) { return 1.0 * trial.cell_index; });
  EXPECT_LT(computeOverallP(design, 1, additive), 0.005);
  EXPECT_LT(computeOverallP(design, 2, additive), 0.005);
  EXPECT_GT(computeOverallP(design, 3, additive), 0.05);
}

TEST(SimilarityPermutation, ComparesPairsWithinAndBetweenConditionsOneSidedly) {
  const FactorialDesign design = makeCrossedDesign(8, 1, {2}, assignBySubject);
  std::vector<TrialPair> pairs;
  for (std::size_t first = 0; first < 8; ++first) {
    for (std::size_t second = 0; second < first; ++second)
      pairs.push_back({first, second, first % 2 == second % 2 ? 0.7 : 0.4});
  }
  const PermutationTest test = testSimilarity(planPermutations(design, 1), pairs, {});
  EXPECT_NEAR(test.statistic, 0.3, 1e-12);
  EXPECT_NEAR(test.p_value, 1.0 / 35, 0.008);
  for (TrialPair& pair : pairs) pair.similarity = -pair.similarity;
  EXPECT_EQ(testSimilarity(planPermutations(design, 1), pairs, {}).p_value, 1);
}

}  // namespace
}  // namespace gazewright::analysis
