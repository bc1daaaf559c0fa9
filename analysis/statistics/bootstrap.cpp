#include "analysis/statistics/bootstrap.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <ranges>

#include "core/base/descriptive_statistics.h"
#include "core/geometry/point.h"

namespace gazewright::analysis {
namespace {

constexpr double kNormalQuantile = 1.959964;  // At 97.5%.

std::vector<std::vector<float>> sampleWithReplacement(std::size_t count, Random random) {
  std::vector counts(count, std::vector<float>(Bootstrap::kResampleCount));
  for (std::size_t resample_index = 0; resample_index < Bootstrap::kResampleCount; ++resample_index) {
    for (std::size_t i = 0; i < count; ++i) ++counts[random.sampleIndex(count)][resample_index];
  }
  return counts;
}

// One weighted mean per resample.
struct WeightedMeans {
  std::array<double, Bootstrap::kResampleCount> sums{};
  std::array<double, Bootstrap::kResampleCount> weights{};
};

// Returns the ratio of the t and normal 97.5% quantiles, times the correction for narrowness bias (Hesterberg 2015).
double computeExpansionFactor(std::size_t count) {
  const auto degrees_of_freedom = static_cast<double>(count - 1);
  const double t = boost::math::quantile(boost::math::students_t(degrees_of_freedom), 0.975);
  return t / kNormalQuantile * std::sqrt((degrees_of_freedom + 1) / degrees_of_freedom);
}

void computeIntervalAndPValue(const WeightedMeans& means, double expansion_factor, Estimate& estimate) {
  std::vector<double> values;
  for (std::size_t i = 0; i < Bootstrap::kResampleCount; ++i) {
    if (means.weights[i] > 0)
      values.push_back(std::lerp(*estimate.mean, means.sums[i] / means.weights[i], expansion_factor));
  }
  if (values.empty()) return;
  estimate.ci_low = computeQuantile(values, 0.025);
  estimate.ci_high = computeQuantile(values, 0.975);
  const auto tail_count = std::min(std::ranges::count_if(values, [](double value) { return value <= 0; }),
                                   std::ranges::count_if(values, [](double value) { return value >= 0; }));
  estimate.p_value = std::min(1.0, 2 * static_cast<double>(tail_count + 1) / static_cast<double>(values.size() + 1));
}

}  // namespace

Estimate Estimate::clampInterval(double min_value, double max_value) const {
  Estimate clamped = *this;
  if (ci_low) clamped.ci_low = std::max(*ci_low, min_value);
  if (ci_high) clamped.ci_high = std::min(*ci_high, max_value);
  return clamped;
}

Estimate Estimate::widenToWilsonInterval() const {
  if (!mean) return *this;
  const auto trial_count = static_cast<double>(count);
  const double z_squared = square(kNormalQuantile);
  const double centre = (*mean * trial_count + z_squared / 2) / (trial_count + z_squared);
  const double half_width =
      kNormalQuantile * std::sqrt(trial_count * *mean * (1 - *mean) + z_squared / 4) / (trial_count + z_squared);
  Estimate widened = *this;
  widened.ci_low = std::min(ci_low.value_or(*mean), centre - half_width);
  widened.ci_high = std::max(ci_high.value_or(*mean), centre + half_width);
  return widened.clampInterval(0, 1);
}

Bootstrap::Bootstrap(std::size_t subject_count, std::size_t image_count, const Random& random)
    : subject_counts_(sampleWithReplacement(subject_count, random.fork("subjects"))),
      image_counts_(sampleWithReplacement(image_count, random.fork("images"))),
      unit_counts_(kResampleCount, 1) {}

std::vector<double> Bootstrap::computePredictorEffects(const Observations& by_image) const {
  // Per subject, the sum of their weights and of their weighted deviations from each image's mean.
  std::vector<double> deviation_sums(subject_counts_.size());
  std::vector<double> weight_sums(subject_counts_.size());
  for (const std::vector<Observation>& observations : by_image) {
    auto values = observations | std::views::filter([](const Observation& observation) {
                    return observation.value && observation.subject_index && observation.weight > 0;
                  });
    double sum = 0;
    double image_weight = 0;
    for (const Observation& observation : values) {
      sum += observation.weight * *observation.value;
      image_weight += observation.weight;
    }
    for (const Observation& observation : values) {
      const double weight = observation.weight / image_weight;
      deviation_sums[*observation.subject_index] += weight * (*observation.value - sum / image_weight);
      weight_sums[*observation.subject_index] += weight;
    }
  }
  WeightedMeans means;
  for (const auto& [counts, deviation_sum, weight_sum] :
       std::views::zip(subject_counts_, deviation_sums, weight_sums)) {
    for (std::size_t i = 0; i < kResampleCount; ++i) {
      means.sums[i] += counts[i] * deviation_sum;
      means.weights[i] += counts[i] * weight_sum;
    }
  }
  std::vector<double> effects(kResampleCount);
  std::ranges::transform(means.sums, means.weights, effects.begin(),
                         [](double sum, double weight) { return weight > 0 ? sum / weight : 0; });
  return effects;
}

Estimate Bootstrap::computeEstimate(const Observations& by_image) const {
  RunningStatistics values;
  RunningStatistics image_means;
  WeightedMeans overall_means;
  std::vector<bool> has_value(subject_counts_.size());
  bool has_leave_one_out = false;
  std::size_t min_subject_count = 2;  // Below this, resampling subjects has no effect.
  for (std::size_t image_index = 0; image_index < by_image.size(); ++image_index) {
    WeightedMeans resampled_image_means;
    double sum = 0;
    double weight_sum = 0;
    for (const auto& [value, subject_index, other_subject_index, weight, is_leave_one_out] : by_image[image_index]) {
      values.add(value);
      if (!value) continue;
      has_leave_one_out |= is_leave_one_out;
      if (subject_index) has_value[*subject_index] = true;
      if (other_subject_index) {
        has_value[*other_subject_index] = true;
        min_subject_count = 3;
      }
      sum += weight * *value;
      weight_sum += weight;
      const float* first_counts = (subject_index ? subject_counts_[*subject_index] : unit_counts_).data();
      const float* second_counts = (other_subject_index ? subject_counts_[*other_subject_index] : unit_counts_).data();
      const double observation_weight = weight;
      const double measured = *value;
      for (std::size_t i = 0; i < kResampleCount; ++i) {
        const double resample_weight = observation_weight * (first_counts[i] * second_counts[i]);
        resampled_image_means.sums[i] += resample_weight * measured;
        resampled_image_means.weights[i] += resample_weight;
      }
    }
    if (weight_sum <= 0) continue;
    image_means.add(sum / weight_sum);
    for (std::size_t i = 0; i < kResampleCount; ++i) {
      if (resampled_image_means.weights[i] <= 0) continue;
      overall_means.sums[i] +=
          image_counts_[image_index][i] * resampled_image_means.sums[i] / resampled_image_means.weights[i];
      overall_means.weights[i] += image_counts_[image_index][i];
    }
  }
  // Two subjects form a single pair, whose difference says nothing about either as a predictor.
  if (has_leave_one_out && std::ranges::count(has_value, true) > 2) {
    for (const auto [index, effect] : std::views::enumerate(computePredictorEffects(by_image)))
      overall_means.sums[index] += effect * overall_means.weights[index];
  }
  Estimate result{.mean = image_means.getMean(),
                  .sd = values.getSd(),
                  .count = values.getCount(),
                  .missing_count = values.getMissingCount(),
                  .image_count = image_means.getCount()};
  std::vector<std::size_t> sample_sizes;
  if (const std::size_t count = std::ranges::count(has_value, true); count >= min_subject_count)
    sample_sizes.push_back(count);
  if (result.image_count > 1) sample_sizes.push_back(result.image_count);
  if (!sample_sizes.empty())
    computeIntervalAndPValue(overall_means, computeExpansionFactor(std::ranges::min(sample_sizes)), result);
  return result;
}

Observations computeDifferences(Observations a, const Observations& b) {
  for (auto [observation, other] : std::views::zip(std::views::join(a), std::views::join(b)))
    observation.value = subtractOptional(observation.value, other.value);
  return a;
}

}  // namespace gazewright::analysis
