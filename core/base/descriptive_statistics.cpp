#include "core/base/descriptive_statistics.h"

#include <algorithm>
#include <cmath>

namespace gazewright::inline core {

double computeQuantile(std::vector<double> values, double fraction) {
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto lower = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, lower);
  if (lower + 1 == values.end()) return *lower;
  return std::lerp(*lower, *std::min_element(lower + 1, values.end()), rank - std::floor(rank));
}

void RunningStatistics::add(std::optional<double> value) {
  RunningStatistics single_value;
  (value ? single_value.count_ : single_value.missing_count_) = 1;
  single_value.mean_ = value.value_or(0);
  merge(single_value);
}

void RunningStatistics::merge(const RunningStatistics& other) {
  missing_count_ += other.missing_count_;
  if (other.count_ == 0) return;
  const double mean_difference = other.mean_ - mean_;
  const double fraction = static_cast<double>(other.count_) / static_cast<double>(count_ + other.count_);
  squared_deviation_sum_ +=
      other.squared_deviation_sum_ + mean_difference * mean_difference * fraction * static_cast<double>(count_);
  mean_ += mean_difference * fraction;
  count_ += other.count_;
}

std::optional<double> RunningStatistics::getMean() const { return count_ > 0 ? std::optional(mean_) : std::nullopt; }

std::optional<double> RunningStatistics::getSd() const {
  if (count_ < 2) return std::nullopt;
  return std::sqrt(squared_deviation_sum_ / static_cast<double>(count_ - 1));
}

std::optional<double> RunningStatistics::getStandardError() const {
  return getSd().transform([&](double sd) { return sd / std::sqrt(static_cast<double>(count_)); });
}

}  // namespace gazewright::inline core
