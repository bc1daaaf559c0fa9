#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/evaluation/time_course_options.h"
#include "analysis/statistics/permutation/permutation_plan.h"

namespace gazewright::analysis {

// What is compared between conditions, which decides the test.
enum class ContrastKind { DPrime, Criterion, Transitions, Looks, Pupil, HeatMap, Similarity, TrialMeasure };
// The measure names of the first kinds. The others take the name of a metric or of a column.
inline constexpr EnumNames<ContrastKind, 6> kContrastMeasures{
    {"d_prime", "criterion", "transitions", "looks", "pupil", "heatmap"}};

// The part of a study that a contrast is about. Empty members restrict nothing.
struct ContrastScope {
  std::string screen;
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  std::vector<std::string> images;
  std::vector<VariableFilter> filters;

  // Ignores `selection.subjects`, since a stored contrast names no subject.
  [[nodiscard]] static ContrastScope fromSelection(const SelectionOptions& selection);
  // Returns `selection` with this screen and time window, and with the images and filters of both. Throws Error if the
  // two have no image in common.
  [[nodiscard]] SelectionOptions restrictSelection(SelectionOptions selection) const;

  friend bool operator==(const ContrastScope&, const ContrastScope&) = default;
};

// A question about differences between conditions.
struct ContrastSpec {
  std::string measure;
  std::vector<std::string> variables;
  TimeCourseOptions options;  // `aoi` also applies to AOI measures, and `level` to transitions.
  bool is_pairwise = false;   // Also compares each pair of conditions.
  int permutation_count = PermutationOptions().permutation_count;
  ContrastScope scope;

  // Parses "MEASURE ~ VARIABLE * VARIABLE". The measure may end in an AOI selector in brackets, or for transitions in a
  // level, as in "dwell_ms[class=person] ~ task". Throws Error for any other form.
  [[nodiscard]] static ContrastSpec parseFormula(std::string_view text, const TimeCourseOptions& default_options = {});
  // The inverse of parseFormula().
  [[nodiscard]] std::string formatFormula() const;
  // Returns the formula, followed by the scope in parentheses if it restricts anything.
  [[nodiscard]] std::string formatTitle() const;

  [[nodiscard]] ContrastKind getKind() const;
  void validate() const;

  friend bool operator==(const ContrastSpec&, const ContrastSpec&) = default;
};

struct ContrastMeasure {
  std::string name;
  std::string label;
  bool takes_aoi = false;
};

// Returns the measures of a trial, those of kContrastMeasures, and then the scanpath metrics.
[[nodiscard]] std::vector<ContrastMeasure> listContrastMeasures(const Analysis& analysis);

}  // namespace gazewright::analysis
