#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/statistics/factorial_design.h"
#include "core/base/random.h"

namespace gazewright::analysis {

// Returns the cell of a subject's trial on an image.
using CellAssignment = std::function<std::size_t(std::size_t subject, std::size_t image)>;

// Returns the factors a, b, ... with the levels 0, 1, ...
inline std::vector<Factor> makeFactors(const std::vector<std::size_t>& level_counts) {
  std::vector<Factor> factors;
  for (const std::size_t level_count : level_counts) {
    Factor& factor = factors.emplace_back(std::string(1, static_cast<char>('a' + factors.size())));
    while (factor.levels.size() < level_count) factor.levels.push_back(std::to_string(factor.levels.size()));
  }
  return factors;
}

// Every subject sees every image once. The trials of a subject are consecutive.
inline FactorialDesign makeCrossedDesign(std::size_t subject_count, std::size_t image_count,
                                         const std::vector<std::size_t>& level_counts,
                                         const CellAssignment& assign_cell) {
  std::vector<DesignTrial> trials;
  trials.reserve(subject_count * image_count);
  for (std::size_t subject = 0; subject < subject_count; ++subject) {
    for (std::size_t image = 0; image < image_count; ++image)
      trials.push_back({subject, image, assign_cell(subject, image)});
  }
  return {makeFactors(level_counts), std::move(trials)};
}

inline std::size_t assignBySubject(std::size_t subject, std::size_t /*image*/) { return subject % 2; }
inline std::size_t assignByImage(std::size_t /*subject*/, std::size_t image) { return image % 2; }
inline std::size_t assignByLatinSquare(std::size_t subject, std::size_t image) { return (subject + image) % 2; }
// a varies between subjects, and b within subjects and images.
inline std::size_t assignMixed(std::size_t subject, std::size_t image) {
  return 2 * (subject % 2) + (subject / 2 + image) % 2;
}

// The standard deviations of normal random effects.
struct RandomEffectSds {
  double subject = 0.8;
  double image = 0.8;
  double subject_by_cell = 0.4;
  double image_by_cell = 0.4;
  double residual = 1;
};

// Returns a value per trial, without any fixed effect.
inline std::vector<double> sampleNullValues(const FactorialDesign& design, const RandomEffectSds& sds, Random& random) {
  std::vector<double> values(design.getTrials().size());
  const auto add_effects = [&](SamplingUnit unit, std::size_t cell_count, double sd) {
    std::vector<double> effects(design.getUnitCount(unit) * cell_count);
    for (double& effect : effects) effect = random.sampleNormal(0, sd);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const DesignTrial& trial = design.getTrials()[index];
      values[index] += effects[trial.getUnitIndex(unit) * cell_count + trial.cell_index % cell_count];
    }
  };
  add_effects(SamplingUnit::Subject, 1, sds.subject);
  add_effects(SamplingUnit::Image, 1, sds.image);
  add_effects(SamplingUnit::Subject, design.getCellCount(), sds.subject_by_cell);
  add_effects(SamplingUnit::Image, design.getCellCount(), sds.image_by_cell);
  for (double& value : values) value += random.sampleNormal(0, sds.residual);
  return values;
}

inline double sampleFromLogit(double logit, Random& random) {
  return random.sampleBernoulli(1 / (1 + std::exp(-logit))) ? 1 : 0;
}

}  // namespace gazewright::analysis
