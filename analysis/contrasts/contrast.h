#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "analysis/contrasts/contrast_spec.h"
#include "analysis/contrasts/trial_design.h"
#include "analysis/evaluation/time_course.h"
#include "analysis/metrics/density.h"
#include "analysis/statistics/labelled_matrix.h"
#include "analysis/statistics/mixed_model/mixed_model.h"
#include "analysis/statistics/permutation/cluster_permutation.h"
#include "analysis/statistics/permutation/matrix_permutation.h"

// Tests of differences between conditions.
namespace gazewright::analysis {

// The mean of a measure in one condition.
struct ConditionMean {
  std::string label;
  double mean = 0;
  std::optional<std::pair<double, double>> interval;  // The 95% confidence interval.
  std::map<std::size_t, double> mean_by_subject;      // By index into `TrialDesign::subjects`.
};

// Conditions to show side by side.
struct MeanGroup {
  std::string label;  // May be empty if it is the only group.
  std::vector<ConditionMean> conditions;
};

// One permutation test: of an effect, or of two levels of a variable.
struct PermutationResult {
  FactorSet effect = 0;
  std::optional<LevelPair> level_pair;  // If set, all p values are multiplied by the variable's number of pairs.
  PermutationUnit unit = PermutationUnit::Subjects;
  std::size_t unit_count = 0;
  std::size_t level_count = 0;
  std::optional<PermutationTest> overall;  // For transitions and similarity.
  std::vector<PermutationTest> cells;      // Parallel to `TransitionDetails::cells`.
  std::vector<Cluster> clusters;           // For time courses and heat maps.
};

struct ModelDetails {
  Column column;
  std::vector<double> values;  // Parallel to the design's trials.
  MixedModel model;
};

struct TransitionDetails {
  using MatrixCell = std::pair<std::size_t, std::size_t>;  // The indices of the source and the target state.

  std::vector<std::string> states;
  std::vector<MatrixCell> cells;         // The transitions that occur, in ascending order.
  std::vector<LabelledMatrix> matrices;  // Per condition, the mean of the subjects' row probabilities.

  [[nodiscard]] std::string formatCell(std::size_t index) const {
    return states[cells[index].first] + " → " + states[cells[index].second];
  }
};

struct HeatMapDetails {
  Stimulus stimulus;               // The first image, to which the fixations on all others are scaled.
  std::vector<Density> densities;  // Per condition, pooled over its fixations.

  // Returns the bounding box of `cluster`, in the pixels of `stimulus`.
  [[nodiscard]] Box computeBoundsPx(const Cluster& cluster) const;
};

struct SimilarityDetails {
  bool is_distance = false;  // The statistic is then the mean between conditions minus that within.
  std::size_t pair_count = 0;
};

// It does not refer to the Analysis that it was computed from.
struct ContrastResult {
  ContrastSpec spec;
  TrialDesign design;
  std::string measure_label;  // Such as "dwell on class person".
  std::string value_label;    // The axis title of `mean_groups`.
  std::variant<SimilarityDetails, ModelDetails, TransitionDetails, TimeCourseSummary, HeatMapDetails> details;
  std::vector<PermutationResult> permutation_tests;  // Empty for a mixed model.
  std::vector<MeanGroup> mean_groups;                // Empty for time courses and heat maps.
  std::vector<std::string> warnings;
  bool is_simulated = false;
};

// Runs the test that suits `spec.measure` on the viewings of `analysis` that are in `spec.scope`. Throws Error, and so
// gives no p value, if there are too few units, if the design is confounded or if the fit fails.
[[nodiscard]] ContrastResult runContrast(const Analysis& analysis, ContrastSpec spec, const Progress& progress = {});

}  // namespace gazewright::analysis
