#include "experiment/design/run_limit.h"

#include <algorithm>
#include <numeric>
#include <utility>

// With m items of other conditions as separators, a condition can have at most (m + 1) * max_run_length items.
namespace gazewright::experiment {
namespace {

std::vector<std::size_t> countConditionItems(std::span<const std::size_t> conditions) {
  std::vector<std::size_t> counts(std::ranges::max(conditions) + 1);
  for (const std::size_t condition : conditions) ++counts[condition];
  return counts;
}

std::size_t findLargestCondition(std::span<const std::size_t> counts) {
  return std::ranges::max_element(counts) - counts.begin();
}

// The consecutive items of one condition at the end of an order.
struct ConditionRun {
  std::size_t condition = 0;
  std::size_t length = 0;

  [[nodiscard]] ConditionRun append(std::size_t next_condition, std::size_t count = 1) const {
    return {next_condition, (next_condition == condition ? length : 0) + count};
  }
};

class RunLimitedShuffler {
 public:
  RunLimitedShuffler(std::span<const std::size_t> conditions, std::size_t max_run_length, Random& random)
      : conditions_(conditions),
        max_run_length_(max_run_length),
        random_(&random),
        counts_(countConditionItems(conditions)),
        largest_condition_(findLargestCondition(counts_)) {}

  std::vector<std::size_t> shufflePass(std::size_t later_pass_count) {
    // Each later pass needs this many more items of the largest condition than its own separators allow.
    const std::size_t largest_count = counts_[largest_condition_];
    const std::size_t capacity = max_run_length_ * (conditions_.size() - largest_count);
    reserved_count_ = later_pass_count * (largest_count - std::min(largest_count, capacity));
    std::vector<std::size_t> order(conditions_.size());
    std::ranges::iota(order, 0UZ);
    if (!sampleByRejection(order)) sampleSequentially(order);
    return order;
  }

 private:
  // Every valid order is equally likely, but under a tight limit it rarely finds one.
  bool sampleByRejection(std::vector<std::size_t>& order) {
    constexpr std::size_t kMaxSampledItemCount = 100'000;
    for (std::size_t sampled_count = 0; sampled_count < kMaxSampledItemCount; sampled_count += order.size()) {
      random_->shuffle(order);
      ConditionRun run = run_;
      const bool is_valid = std::ranges::all_of(order, [&](std::size_t item) {
        run = run.append(conditions_[item]);
        return run.length <= max_run_length_;
      });
      if (!is_valid || run.append(largest_condition_, reserved_count_).length > max_run_length_) continue;
      run_ = run;
      return true;
    }
    return false;
  }

  // Draws each item from those after which the remaining ones still have a valid order.
  void sampleSequentially(std::span<std::size_t> order) {
    std::vector<std::size_t> counts = counts_;
    for (; !order.empty(); order = order.subspan(1)) {
      std::optional<std::size_t> forced_condition;
      for (const std::size_t condition : {findLargestCondition(counts), largest_condition_}) {
        const std::size_t required_count = counts[condition] + (condition == largest_condition_ ? reserved_count_ : 0);
        if (required_count > max_run_length_ * (order.size() - counts[condition])) forced_condition = condition;
      }
      const auto is_allowed = [&](std::size_t condition) {
        return forced_condition ? condition == *forced_condition : run_.append(condition).length <= max_run_length_;
      };
      std::size_t index = random_->sampleIndex(order.size());
      while (!is_allowed(conditions_[order[index]])) index = random_->sampleIndex(order.size());
      std::swap(order.front(), order[index]);
      run_ = run_.append(conditions_[order.front()]);
      --counts[run_.condition];
    }
  }

  std::span<const std::size_t> conditions_;
  std::size_t max_run_length_;
  Random* random_;
  std::vector<std::size_t> counts_;
  std::size_t largest_condition_;
  std::size_t reserved_count_ = 0;  // The part of the largest condition's last run that later passes need.
  ConditionRun run_;
};

}  // namespace

std::optional<std::size_t> findExcessiveCondition(std::span<const std::size_t> conditions, std::size_t pass_count,
                                                  std::size_t max_run_length) {
  if (conditions.empty()) return std::nullopt;
  const std::vector<std::size_t> counts = countConditionItems(conditions);
  const std::size_t largest = findLargestCondition(counts);
  const std::size_t separator_count = pass_count * (conditions.size() - counts[largest]);
  if (pass_count * counts[largest] <= max_run_length * (separator_count + 1)) return std::nullopt;
  return largest;
}

std::vector<std::size_t> shuffleWithRunLimit(std::span<const std::size_t> conditions, std::size_t pass_count,
                                             std::size_t max_run_length, Random& random) {
  std::vector<std::size_t> order;
  if (conditions.empty()) return order;
  RunLimitedShuffler shuffler(conditions, max_run_length, random);
  for (std::size_t pass = 1; pass <= pass_count; ++pass) order.append_range(shuffler.shufflePass(pass_count - pass));
  return order;
}

}  // namespace gazewright::experiment
