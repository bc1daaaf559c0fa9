#pragma once

#include <optional>
#include <vector>

#include "core/base/random.h"

namespace gazewright::analysis {

// A value on one image, from one subject or a pair of subjects.
struct Observation {
  std::optional<double> value;
  std::optional<std::size_t> subject_index;
  std::optional<std::size_t> other_subject_index;
  double weight = 1;              // Relative to the other observations on the image.
  bool is_leave_one_out = false;  // The value is predicted from all other subjects on the image.
};

// Indexed by image.
using Observations = std::vector<std::vector<Observation>>;

struct Estimate {
  std::optional<double> mean;    // The mean over images of the per-image weighted means.
  std::optional<double> sd;      // Of the individual values.
  std::optional<double> ci_low;  // The 95% confidence interval; nullopt if nothing can be resampled.
  std::optional<double> ci_high;
  std::optional<double> p_value;  // Two-sided, against a mean of zero.
  std::size_t count = 0;
  std::size_t missing_count = 0;
  std::size_t image_count = 0;  // Images with at least one value.

  // Clamps the interval to the measure's range, which it can exceed in a small study.
  [[nodiscard]] Estimate clampInterval(double min_value, double max_value = HUGE_VAL) const;

  // For binary values. Resampling gives zero variance if all values are equal, so this widens the interval to contain
  // Wilson's score interval for `count` independent values.
  [[nodiscard]] Estimate widenToWilsonInterval() const;
};

// Percentile intervals from resampling subjects and images independently with replacement (Owen's pigeonhole bootstrap,
// 2007). A value is weighted by the resample counts of its image and subjects, which preserves the correlation of pairs
// that share a subject. Such intervals are too narrow in small studies, so they are expanded by Student's t for the
// smaller of the two sample sizes. The resamples depend only on the seed and those sizes.
// A subject changes leave-one-out values twice, as the target and as a predictor of the others, and resampling the
// values captures only the first. As for a U-statistic of degree 2 (Hoeffding 1948), the subject's effect is doubled.
class Bootstrap {
 public:
  static constexpr std::size_t kResampleCount = 1000;

  Bootstrap(std::size_t subject_count, std::size_t image_count, const Random& random);

  [[nodiscard]] Estimate computeEstimate(const Observations& by_image) const;

 private:
  using ResampleCounts = std::vector<float>;  // Occurrences of one subject or image in each resample.

  // Returns, for each resample, the mean effect of its subjects on the leave-one-out values of `by_image`.
  [[nodiscard]] std::vector<double> computePredictorEffects(const Observations& by_image) const;

  std::vector<ResampleCounts> subject_counts_;
  std::vector<ResampleCounts> image_counts_;
  ResampleCounts unit_counts_;
};

[[nodiscard]] inline std::optional<double> subtractOptional(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::optional(*a - *b) : std::nullopt;
}

// Returns `a` - `b` element by element, for a paired comparison. Both must list the same subjects in the same order.
[[nodiscard]] Observations computeDifferences(Observations a, const Observations& b);

}  // namespace gazewright::analysis
