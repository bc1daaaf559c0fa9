#include "analysis/statistics/mixed_model/mixed_model.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <stop_token>

#include "analysis/statistics/mixed_model/random_terms.h"
#include "analysis/statistics/signal_detection.h"
#include "tests/analysis/statistics/inference/reference_data.h"
#include "tests/analysis/statistics/inference/simulated_designs.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

MixedModel fitReferenceDesign(const std::string& name) {
  std::vector<DesignTrial> trials;
  std::vector<std::size_t> b_levels;
  std::vector<double> values;
  forEachReferenceRow("mixed_model_trials.csv", name, [&](const CsvReader& row) {
    trials.push_back({readIndex(row, "subject"), readIndex(row, "image"), readIndex(row, "a")});
    b_levels.push_back(readIndex(row, "b"));
    values.push_back(readNumbers(row, "value").at(0));
  });
  std::vector level_counts{std::ranges::max(trials, {}, &DesignTrial::cell_index).cell_index + 1};
  const std::size_t b_level_count = std::ranges::max(b_levels) + 1;
  if (b_level_count > 1) level_counts.push_back(b_level_count);
  for (std::size_t index = 0; index < trials.size(); ++index)
    trials[index].cell_index = trials[index].cell_index * b_level_count + b_levels[index];
  return fitMixedModel({makeFactors(level_counts), trials}, values,
                       name.starts_with("logistic") ? ModelFamily::Logistic : ModelFamily::Linear);
}

// Returns the results under the names that mixed_models.R gives them.
std::map<std::string, std::vector<double>> listQuantities(const MixedModel& model) {
  std::map<std::string, std::vector<double>> quantities{{"deviance", {model.deviance}}};
  for (const VarianceComponent& component : model.components) quantities["sorted_sds"].push_back(component.sd);
  if (model.residual_sd) quantities["sorted_sds"].push_back(*model.residual_sd);
  std::ranges::sort(quantities["sorted_sds"]);
  for (const EffectTest& test : model.effects) {
    quantities["f"].push_back(test.f);
    quantities["denominator_dfs"].push_back(test.denominator_df);
    quantities["p"].push_back(test.p_value);
  }
  for (const ModelEstimate& mean : model.cell_means) {
    quantities["means"].push_back(mean.value);
    quantities["mean_ses"].push_back(mean.standard_error);
    quantities["mean_ci_lows"].push_back(mean.ci_low);
  }
  for (const PairwiseComparison& pair : model.comparisons) {
    if (pair.effect != makeFactorSet(0)) continue;
    quantities["differences"].push_back(pair.difference.value);
    quantities["difference_ses"].push_back(pair.difference.standard_error);
    quantities["difference_ci_lows"].push_back(pair.difference.ci_low);
    quantities["difference_ps"].push_back(pair.p_value);
  }
  return quantities;
}

class MixedModelReference : public testing::TestWithParam<std::string> {};

TEST_P(MixedModelReference, MatchesLme4LmerTestAndEmmeans) {
  const auto quantities = listQuantities(fitReferenceDesign(GetParam()));
  int quantity_count = 0;
  forEachReferenceRow("mixed_model_expected.csv", GetParam(), [&](const CsvReader& row) {
    const std::string name = row.getNamedText("quantity");
    const std::vector<double> expected = readNumbers(row, "values");
    ASSERT_EQ(quantities.at(name).size(), expected.size()) << name;
    // emmeans rounds the logistic model's F to three decimals.
    const double absolute_tolerance = name == "deviance" || name == "f" ? 6e-4 : 2e-5;
    const double relative_tolerance = name == "deviance" ? 0 : 5e-4;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      EXPECT_NEAR(quantities.at(name)[index], expected[index],
                  absolute_tolerance + relative_tolerance * std::abs(expected[index]))
          << name << " " << index;
    }
    ++quantity_count;
  });
  EXPECT_GE(quantity_count, 7);
}

INSTANTIATE_TEST_SUITE_P(Designs, MixedModelReference,
                         testing::Values("within", "between", "images", "mixed", "unbalanced", "factorial", "singular",
                                         "logistic_between", "logistic_mixed"),
                         [](const auto& parameter) { return parameter.param; });

TEST(MixedModel, EqualsTheTwoSampleTTestWithOneTrialPerSubject) {
  // The means are 2 and 6, and the pooled variance is (2 + 8) / 4, so F = 16 / (2.5 * 2 / 3).
  const std::vector<double> values{1, 4, 2, 6, 3, 8};
  const MixedModel model = fitMixedModel(makeCrossedDesign(6, 1, {2}, assignBySubject), values, ModelFamily::Linear);
  EXPECT_TRUE(model.components.empty());
  EXPECT_NEAR(model.effects[0].f, 9.6, 1e-9);
  EXPECT_NEAR(model.effects[0].denominator_df, 4, 1e-4);
}

TEST(MixedModel, EqualsThePairedTTestWithOneTrialPerSubjectAndLevel) {
  // The differences 1, 2, 3 and 6 have the mean 3 and the variance 14 / 3.
  const std::vector<double> values{10, 11, 20, 22, 30, 33, 40, 46};
  std::vector<DesignTrial> trials(values.size());
  for (std::size_t index = 0; index < trials.size(); ++index) trials[index] = {index / 2, 0, index % 2};
  const MixedModel model = fitMixedModel({makeFactors({2}), trials}, values, ModelFamily::Linear);
  EXPECT_NEAR(model.effects[0].f, 9 / (14.0 / 3 / 4), 1e-3);
  EXPECT_NEAR(model.effects[0].denominator_df, 3, 1e-3);
}

TEST(MixedModel, IsInvariantToTheUnitAndOriginOfTheMeasure) {
  const FactorialDesign design = makeCrossedDesign(8, 8, {2}, assignByLatinSquare);
  Random random(1);
  std::vector<double> values = sampleNullValues(design, {}, random);
  const double expected_f = fitMixedModel(design, values, ModelFamily::Linear).effects[0].f;
  for (double& value : values) value = 1e3 + 1e-4 * value;
  EXPECT_NEAR(fitMixedModel(design, values, ModelFamily::Linear).effects[0].f, expected_f, 1e-4 * expected_f);
}

TEST(MixedModel, ComparesOnlyCellsThatDifferInOneFactor) {
  const FactorialDesign design = makeCrossedDesign(8, 8, {2, 2}, assignMixed);
  Random random(2);
  const MixedModel model = fitMixedModel(design, sampleNullValues(design, {}, random), ModelFamily::Linear);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (const PairwiseComparison& pair : model.comparisons) {
    if (pair.effect == design.getAllFactors()) pairs.emplace_back(pair.first_index, pair.second_index);
  }
  using testing::Pair;
  EXPECT_THAT(pairs, testing::ElementsAre(Pair(0, 2), Pair(1, 3), Pair(0, 1), Pair(2, 3)));
}

TEST(FactorialDesign, InfersWhereEachFactorVaries) {
  EXPECT_EQ(makeCrossedDesign(4, 4, {2}, assignBySubject).formatFactorRole(0),
            "a varies between subjects and within images");
  EXPECT_EQ(makeCrossedDesign(4, 4, {2}, assignByImage).formatFactorRole(0),
            "a varies within subjects and between images");
  EXPECT_EQ(makeCrossedDesign(4, 4, {2, 2}, assignMixed).formatFactorRole(1),
            "b varies within subjects and within images");
}

TEST(FactorialDesign, RejectsConfoundedFactorsAndSingleLevels) {
  const auto assign_equal_levels = [](std::size_t subject, std::size_t) { return 3 * (subject % 2); };
  EXPECT_ERROR(makeCrossedDesign(8, 4, {2, 2}, assign_equal_levels), "confounded design: no trial has a = 0, b = 1");
  EXPECT_ERROR(makeCrossedDesign(8, 4, {1}, assignBySubject), "a has 1 value");
  EXPECT_ERROR(makeCrossedDesign(8, 4, {65}, assignBySubject), "a has 65 conditions, expected at most 64");
}

TEST(RandomTerms, OmitCellsWithSingleTrialsAndGiveTheDesignDegreesOfFreedom) {
  // Each image has one subject per level, so image:a would be the residual.
  const FactorialDesign design = makeCrossedDesign(2, 6, {2}, assignByLatinSquare);
  EXPECT_EQ(selectRandomTerms(design).size(), 3);
  const FactorialDesign mixed = makeCrossedDesign(12, 20, {2, 2}, assignMixed);
  EXPECT_EQ(computeDesignDf(mixed, selectRandomTerms(mixed), makeFactorSet(0)), 10);
  const FactorialDesign by_image = makeCrossedDesign(30, 8, {2}, assignByImage);
  EXPECT_EQ(computeDesignDf(by_image, selectRandomTerms(by_image), makeFactorSet(0)), 6);
}

TEST(MixedModel, RejectsTooFewUnits) {
  const auto fit = [](const FactorialDesign& design) {
    Random random(3);
    return fitMixedModel(design, sampleNullValues(design, {}, random), ModelFamily::Linear);
  };
  EXPECT_ERROR(fit(makeCrossedDesign(2, 20, {2}, assignBySubject)), "too few subjects: a = 0 has 1 subject");
  EXPECT_ERROR(fit(makeCrossedDesign(4, 20, {2}, assignBySubject)),
               "4 subjects with data, but a test of a needs at least 5");
  EXPECT_ERROR(fit(makeCrossedDesign(3, 20, {2}, assignByLatinSquare)), "needs at least 4");
  EXPECT_ERROR(fit(makeCrossedDesign(20, 2, {2}, assignByImage)), "too few images");
}

TEST(MixedModel, ReportsFitsThatFail) {
  const FactorialDesign design = makeCrossedDesign(8, 6, {2}, assignBySubject);
  std::vector<double> values(design.getTrials().size(), 1);
  EXPECT_ERROR(fitMixedModel(design, values, ModelFamily::Linear), "does not vary");
  EXPECT_ERROR(fitMixedModel(design, values, ModelFamily::Logistic), "every value is 1 for a = 0");
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = static_cast<double>(design.getTrials()[index].subject_index);
  EXPECT_ERROR(fitMixedModel(design, values, ModelFamily::Linear), "leaves no residual");
}

TEST(MixedModel, CanBeCancelled) {
  const FactorialDesign design = makeCrossedDesign(8, 6, {2}, assignBySubject);
  Random random(4);
  std::stop_source stop_source;
  const Progress progress([&](double) { stop_source.request_stop(); }, stop_source.get_token());
  EXPECT_THROW((void)fitMixedModel(design, sampleNullValues(design, {}, random), ModelFamily::Linear, progress),
               Cancelled);
}

TEST(DetectionIndices, ApplyTheLogLinearCorrection) {
  // The rates are 9.5 / 10 and 2.5 / 10, whose normal quantiles are 1.644854 and -0.674490.
  const DetectionIndices indices = computeDetectionIndices({9, 9, 2, 9});
  EXPECT_NEAR(indices.d_prime, 2.319344, 1e-6);
  EXPECT_NEAR(indices.criterion, -0.485182, 1e-6);
}

}  // namespace
}  // namespace gazewright::analysis
