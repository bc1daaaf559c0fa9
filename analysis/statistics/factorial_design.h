#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/base/enum_names.h"

namespace gazewright::analysis {

inline constexpr double kSignificanceLevel = 0.05;

struct Factor {
  std::string name;
  std::vector<std::string> levels;
};

// A set of factors, with one bit per factor index. As an effect, a single factor is its main effect, and several are
// their interaction.
using FactorSet = std::uint32_t;

[[nodiscard]] constexpr FactorSet makeFactorSet(std::size_t factor_index) { return FactorSet{1} << factor_index; }
[[nodiscard]] constexpr bool hasFactor(FactorSet factors, std::size_t factor_index) {
  return (factors & makeFactorSet(factor_index)) != 0;
}

// What a study samples.
enum class SamplingUnit { Subject, Image };
inline constexpr EnumNames<SamplingUnit, 2> kSamplingUnitNames{{"subject", "image"}};
inline constexpr std::array kSamplingUnits{SamplingUnit::Subject, SamplingUnit::Image};

struct DesignTrial {
  std::size_t subject_index = 0;
  std::size_t image_index = 0;
  std::size_t cell_index = 0;  // A combination of levels. The first factor varies slowest.

  [[nodiscard]] std::size_t getUnitIndex(SamplingUnit unit) const {
    return unit == SamplingUnit::Subject ? subject_index : image_index;
  }
};

// Trials in fully crossed factors. Whether a factor varies between or within units is inferred from the trials.
class FactorialDesign {
 public:
  static constexpr std::size_t kMaxFactorCount = 3;
  static constexpr std::size_t kMaxCellCount = 64;

  // The subject and image indices of `trials` must have no gaps. Throws Error if a factor has fewer than two levels, if
  // a cell is empty, or beyond the limits above.
  FactorialDesign(std::vector<Factor> factors, std::vector<DesignTrial> trials);

  [[nodiscard]] const std::vector<Factor>& getFactors() const { return factors_; }
  [[nodiscard]] const std::vector<DesignTrial>& getTrials() const { return trials_; }
  [[nodiscard]] FactorSet getAllFactors() const { return makeFactorSet(factors_.size()) - 1; }
  // Returns the main effects, and then the interactions by their order.
  [[nodiscard]] std::vector<FactorSet> listEffects() const;

  // A marginal cell is a combination of the levels of `factors` alone.
  [[nodiscard]] std::size_t countMarginalCells(FactorSet factors) const;
  [[nodiscard]] std::size_t getMarginalIndex(std::size_t cell_index, FactorSet factors) const;
  [[nodiscard]] std::size_t getCellCount() const { return countMarginalCells(getAllFactors()); }
  [[nodiscard]] std::size_t getLevelIndex(std::size_t cell_index, std::size_t factor_index) const {
    return getMarginalIndex(cell_index, makeFactorSet(factor_index));
  }

  [[nodiscard]] std::size_t getUnitCount(SamplingUnit unit) const { return unit_counts_[std::to_underlying(unit)]; }
  // Returns the factors that are constant within every `unit`.
  [[nodiscard]] FactorSet getBetweenFactors(SamplingUnit unit) const {
    return between_factors_[std::to_underlying(unit)];
  }
  // Returns whether each `unit` occurs with only one unit of the other kind.
  [[nodiscard]] bool isNested(SamplingUnit unit) const;
  // Returns the number of distinct units in each marginal cell of `factors`.
  [[nodiscard]] std::vector<std::size_t> countUnitsPerCell(SamplingUnit unit, FactorSet factors) const;

  // Returns the names of the factors of `effect`, joined by `separator`.
  [[nodiscard]] std::string formatEffect(FactorSet effect, std::string_view separator = " × ") const;
  // Returns the levels of `factors` at `marginal_index`, such as "free, old", or "task = free, age = old" `with_names`.
  [[nodiscard]] std::string formatCell(std::size_t marginal_index, FactorSet factors, bool with_names = false) const;
  // Returns e.g. "task varies between subjects and within images".
  [[nodiscard]] std::string formatFactorRole(std::size_t factor_index) const;

 private:
  void requireCrossedFactors() const;

  std::vector<Factor> factors_;
  std::vector<DesignTrial> trials_;
  std::array<std::size_t, 2> unit_counts_{};
  std::array<FactorSet, 2> between_factors_{};
};

}  // namespace gazewright::analysis
