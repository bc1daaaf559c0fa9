#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace gazewright::inline core {

// Returns the `fraction` quantile of `values`, with linear interpolation. `values` must not be empty.
[[nodiscard]] double computeQuantile(std::vector<double> values, double fraction);
[[nodiscard]] inline double computeMedian(std::vector<double> values) {
  return computeQuantile(std::move(values), 0.5);
}

// The running mean and standard deviation of a series. Missing values are counted separately.
class RunningStatistics {
 public:
  void add(std::optional<double> value);
  void merge(const RunningStatistics& other);

  [[nodiscard]] std::size_t getCount() const { return count_; }
  [[nodiscard]] std::size_t getMissingCount() const { return missing_count_; }
  [[nodiscard]] std::optional<double> getMean() const;
  // Returns the sample standard deviation, or nullopt for fewer than two values.
  [[nodiscard]] std::optional<double> getSd() const;
  // Returns the standard error of the mean, or nullopt for fewer than two values.
  [[nodiscard]] std::optional<double> getStandardError() const;

 private:
  std::size_t count_ = 0;
  std::size_t missing_count_ = 0;
  double mean_ = 0;
  double squared_deviation_sum_ = 0;
};

}  // namespace gazewright::inline core
