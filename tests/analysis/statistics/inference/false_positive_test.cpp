// Each test is run on 1000 simulated studies that have subject and image effects, and no effect of any condition.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/statistics/mixed_model/mixed_model.h"
#include "analysis/statistics/permutation/cluster_permutation.h"
#include "analysis/statistics/permutation/similarity_permutation.h"
#include "analysis/statistics/signal_detection.h"
#include "core/base/error.h"
#include "tests/analysis/statistics/inference/simulated_designs.h"

namespace gazewright::analysis {
namespace {

struct NullDesign {
  const char* name;
  std::size_t subject_count;
  std::size_t image_count;
  std::size_t (*assign_cell)(std::size_t subject, std::size_t image);
  std::size_t list_count = 1;  // Each pair of subjects sees only the images of one list.

  [[nodiscard]] FactorialDesign makeDesign() const {
    const std::vector<std::size_t> level_counts(assign_cell == assignMixed ? 2 : 1, 2);
    std::vector<DesignTrial> trials =
        makeCrossedDesign(subject_count, image_count, level_counts, assign_cell).getTrials();
    std::erase_if(trials, [&](const DesignTrial& trial) {
      return trial.image_index % list_count != trial.subject_index / 2 % list_count;
    });
    return {makeFactors(level_counts), trials};
  }
  friend std::ostream& operator<<(std::ostream& stream, const NullDesign& design) { return stream << design.name; }
};

// `compute_p_values` simulates one study. It may throw Error in a few studies, which then count as no study.
void expectNominalErrorRates(const auto& compute_p_values) {
  constexpr std::size_t kStudyCount = 1000;
  auto studies = parallelMap(kStudyCount, [&](std::size_t study) {
    Random random = Random(19).fork(study);
    try {
      return std::vector<double>(compute_p_values(random));
    } catch (const Error&) {
      return std::vector<double>();
    }
  });
  std::erase(studies, std::vector<double>());
  ASSERT_GE(studies.size(), 970);
  std::string rates;
  for (std::size_t test = 0; test < studies.front().size(); ++test) {
    const auto count = std::ranges::count_if(studies, [&](const auto& p_values) { return p_values[test] < 0.05; });
    const double rate = static_cast<double>(count) / static_cast<double>(studies.size());
    EXPECT_LE(rate, 0.07) << "test " << test;
    rates += std::format("{:.3f} ", rate);
  }
  testing::Test::RecordProperty("rejection_rates", std::format("{}of {}", rates, studies.size()));
}

// Returns the p value of each effect, and then the smallest of the pairwise comparisons of the last effect.
std::vector<double> listModelPValues(const MixedModel& model) {
  std::vector<double> p_values(model.effects.size() + 1, 1);
  std::ranges::transform(model.effects, p_values.begin(), &EffectTest::p_value);
  for (const PairwiseComparison& pair : model.comparisons) {
    if (pair.effect == model.effects.back().effect) p_values.back() = std::min(p_values.back(), pair.p_value);
  }
  return p_values;
}

class NullLinearModel : public testing::TestWithParam<NullDesign> {};

TEST_P(NullLinearModel, RejectionRateStaysWithin7Percent) {
  const FactorialDesign design = GetParam().makeDesign();
  expectNominalErrorRates([&](Random& random) {
    return listModelPValues(fitMixedModel(design, sampleNullValues(design, {}, random), ModelFamily::Linear));
  });
}

INSTANTIATE_TEST_SUITE_P(Designs, NullLinearModel,
                         testing::Values(NullDesign{"SmallestBetween", 5, 6, assignBySubject},
                                         NullDesign{"Between", 24, 12, assignBySubject},
                                         NullDesign{"SmallestWithin", 4, 8, assignByLatinSquare},
                                         NullDesign{"Within", 16, 12, assignByLatinSquare},
                                         NullDesign{"SmallestByImage", 4, 5, assignByImage},
                                         NullDesign{"Mixed", 8, 8, assignMixed}),
                         testing::PrintToStringParamName());

class NullLogisticModel : public testing::TestWithParam<NullDesign> {};

TEST_P(NullLogisticModel, RejectionRateStaysWithin7Percent) {
  const FactorialDesign design = GetParam().makeDesign();
  expectNominalErrorRates([&](Random& random) {
    std::vector<double> values = sampleNullValues(design, {.residual = 0}, random);
    for (double& value : values) value = sampleFromLogit(value + 0.5, random);
    return listModelPValues(fitMixedModel(design, values, ModelFamily::Logistic));
  });
}

INSTANTIATE_TEST_SUITE_P(Designs, NullLogisticModel,
                         testing::Values(NullDesign{"SmallBetween", 6, 16, assignBySubject},
                                         NullDesign{"Between", 12, 12, assignBySubject},
                                         NullDesign{"SmallWithin", 6, 12, assignByLatinSquare},
                                         NullDesign{"SmallByImage", 12, 6, assignByImage}),
                         testing::PrintToStringParamName());

class NullDetectionModel : public testing::TestWithParam<NullDesign> {};

TEST_P(NullDetectionModel, RejectionRateStaysWithin7Percent) {
  const FactorialDesign design = GetParam().makeDesign();
  const std::size_t subject_count = GetParam().subject_count;
  expectNominalErrorRates([&](Random& random) {
    const std::vector<double> biases = sampleNullValues(design, {.image_by_cell = 0, .residual = 0}, random);
    std::vector<DetectionCounts> counts(subject_count * 2);
    for (std::size_t index = 0; index < biases.size(); ++index) {
      const DesignTrial& trial = design.getTrials()[index];
      DetectionCounts& cell = counts[2 * trial.subject_index + trial.cell_index];
      const bool is_signal = trial.image_index % 4 < 2;
      ++(is_signal ? cell.signal_count : cell.noise_count);
      if (sampleFromLogit(biases[index] + (is_signal ? 1 : -1), random) > 0)
        ++(is_signal ? cell.hit_count : cell.false_alarm_count);
    }
    std::vector<DesignTrial> cells;
    std::vector<double> d_primes;
    std::vector<double> criteria;
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (counts[index].signal_count == 0) continue;
      cells.push_back({index / 2, 0, index % 2});
      d_primes.push_back(computeDetectionIndices(counts[index]).d_prime);
      criteria.push_back(computeDetectionIndices(counts[index]).criterion);
    }
    const FactorialDesign cell_design(makeFactors({2}), cells);
    return std::vector{fitMixedModel(cell_design, d_primes, ModelFamily::Linear).effects[0].p_value,
                       fitMixedModel(cell_design, criteria, ModelFamily::Linear).effects[0].p_value};
  });
}

INSTANTIATE_TEST_SUITE_P(Designs, NullDetectionModel,
                         testing::Values(NullDesign{"SmallBetween", 6, 40, assignBySubject},
                                         NullDesign{"SmallWithin", 6, 40, assignByLatinSquare}),
                         testing::PrintToStringParamName());

// Smooth features with some missing values. A permutation test generalises over the units that it exchanges, so only
// those differ in their response to a condition.
class NullFeatures {
 public:
  static constexpr std::size_t kFeatureCount = 12;

  NullFeatures(const FactorialDesign& design, Random& random) : design_(&design) {
    const bool is_by_image = design.getBetweenFactors(SamplingUnit::Image) != 0;
    const RandomEffectSds sds{.subject_by_cell = is_by_image ? 0 : 0.4, .image_by_cell = is_by_image ? 0.4 : 0};
    for (std::size_t feature = 0; feature <= kFeatureCount; ++feature)
      columns_.push_back(sampleNullValues(design, sds, random));
    for (std::size_t trial = 0; trial < design.getTrials().size(); ++trial)
      lengths_.push_back(kFeatureCount - random.sampleIndex(4));
  }

  [[nodiscard]] TrialFeatures getFeatures() const {
    return {kFeatureCount, [this](std::size_t trial, std::span<float> values, std::span<float> weights) {
              for (std::size_t feature = 0; feature < lengths_[trial]; ++feature) {
                values[feature] = static_cast<float>(columns_[feature][trial] + columns_[feature + 1][trial]);
                weights[feature] = 1;
              }
            }};
  }

  // Returns the negated distances between the trials that have the same `shared_unit`.
  [[nodiscard]] std::vector<TrialPair> comparePairs(SamplingUnit shared_unit) const {
    const std::vector<DesignTrial>& trials = design_->getTrials();
    std::vector<TrialPair> pairs;
    for (std::size_t first = 0; first < trials.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second) {
        if (trials[first].getUnitIndex(shared_unit) != trials[second].getUnitIndex(shared_unit)) continue;
        pairs.push_back(
            {first, second,
             -std::hypot(columns_[0][first] - columns_[0][second], columns_[1][first] - columns_[1][second])});
      }
    }
    return pairs;
  }

 private:
  const FactorialDesign* design_;
  std::vector<std::vector<double>> columns_;
  std::vector<std::size_t> lengths_;
};

class NullPermutations : public testing::TestWithParam<NullDesign> {};

// For each effect: a time course, a heat map, a matrix, the matrix's cells, and for main effects similarity.
TEST_P(NullPermutations, RejectionRatesStayWithin7Percent) {
  const FactorialDesign design = GetParam().makeDesign();
  expectNominalErrorRates([&](Random& random) {
    const NullFeatures study(design, random);
    const PermutationOptions options{199, random.generateBits()};
    std::vector<double> p_values;
    for (const FactorSet effect : design.listEffects()) {
      const PermutationPlan plan = planPermutations(design, effect);
      for (const std::size_t grid_width : {NullFeatures::kFeatureCount, 4UZ}) {
        const std::vector<Cluster> clusters = testClusters(plan, study.getFeatures(), grid_width, options);
        p_values.push_back(clusters.empty() ? 1 : clusters.front().p_value);
      }
      const MatrixTest matrix = testMatrices(plan, study.getFeatures(), options);
      p_values.push_back(matrix.overall.p_value);
      p_values.push_back(std::ranges::min(matrix.cells, {}, &PermutationTest::p_value).p_value);
      if (plan.is_interaction) continue;
      const SamplingUnit shared_unit =
          plan.unit == PermutationUnit::Images ? SamplingUnit::Subject : SamplingUnit::Image;
      p_values.push_back(testSimilarity(plan, study.comparePairs(shared_unit), options).p_value);
    }
    return p_values;
  });
}

INSTANTIATE_TEST_SUITE_P(Designs, NullPermutations,
                         testing::Values(NullDesign{"SmallestBetween", 7, 4, assignBySubject},
                                         NullDesign{"Between", 16, 6, assignBySubject},
                                         NullDesign{"SmallestWithin", 6, 6, assignByLatinSquare},
                                         NullDesign{"Within", 13, 6, assignByLatinSquare},
                                         NullDesign{"BetweenInLists", 12, 12, assignBySubject, 3},
                                         NullDesign{"ByImage", 4, 10, assignByImage},
                                         NullDesign{"Mixed", 12, 4, assignMixed}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gazewright::analysis
