#pragma once

#include <cmath>
#include <opencv2/core.hpp>
#include <optional>

#include "core/base/progress.h"

namespace gazewright::inline core::nn {

// A convex cost with its first and second derivatives.
template <int Count>
struct NewtonCost {
  std::optional<double> value;  // If it is nullopt, every step is accepted at full length.
  cv::Vec<double, Count> gradient;
  cv::Matx<double, Count, Count> hessian;
};

struct NewtonOptions {
  int max_iterations = 0;
  double tolerance = 0;  // Stops once the linearised cost decreases by no more than this in a step.
};

// Minimises compute_cost(weights), a NewtonCost<Count>, by damped Newton iteration from the initial `weights`.
template <int Count>
[[nodiscard]] cv::Vec<double, Count> minimiseByNewton(cv::Vec<double, Count> weights, const auto& compute_cost,
                                                      NewtonOptions options, const Progress& progress = {}) {
  NewtonCost<Count> cost = compute_cost(weights);
  double step_size = 1;
  for (int iteration = 0; iteration < options.max_iterations; ++iteration) {
    progress.reportFraction(1 - std::pow(0.75, iteration));
    const cv::Vec<double, Count> update = -step_size * cost.hessian.solve(cost.gradient, cv::DECOMP_CHOLESKY);
    if (-update.dot(cost.gradient) <= options.tolerance) break;
    if (const NewtonCost<Count> candidate = compute_cost(weights + update);
        !cost.value || candidate.value < cost.value) {
      weights += update;
      cost = candidate;
      step_size = std::min(1.0, 2 * step_size);
    } else {
      step_size /= 3;
    }
  }
  return weights;
}

}  // namespace gazewright::inline core::nn
