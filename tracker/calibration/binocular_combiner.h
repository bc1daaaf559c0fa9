#pragma once

#include <optional>

namespace gazewright::tracker {

// Combines a quantity of two eyes into one signal that does not jump when an eye is lost or returns. `Value` is Point
// or double.
template <typename Value>
class BinocularCombiner {
 public:
  // `second_weight`, from 0 to 1, is the weight of the second eye in the mean.
  explicit BinocularCombiner(double second_weight = 0.5) : second_weight_(second_weight) {}

  // Returns the weighted mean. For a lost eye it substitutes the other one plus their recent difference.
  [[nodiscard]] std::optional<Value> combineEyes(const std::optional<Value>& first,
                                                 const std::optional<Value>& second) {
    if (!first && !second) return std::nullopt;
    if (!first || !second) {
      substitution_gain_ = first ? second_weight_ : second_weight_ - 1;
      return (first ? *first : *second) + difference_.value_or(Value()) * substitution_gain_;
    }
    const Value measured = *second - *first;
    if (!difference_) difference_ = measured;
    // After an eye returns, its measured value gradually replaces the substituted one.
    const Value result = *first + measured * second_weight_ + (*difference_ - measured) * substitution_gain_;
    substitution_gain_ *= 1 - kAdaptationRate;
    *difference_ += (measured - *difference_) * kAdaptationRate;
    return result;
  }

 private:
  static constexpr double kAdaptationRate = 0.1;

  double second_weight_;
  std::optional<Value> difference_;  // Running mean of second minus first.
  double substitution_gain_ = 0;     // The coefficient of `difference_` in the result.
};

}  // namespace gazewright::tracker
