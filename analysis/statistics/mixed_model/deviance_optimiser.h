#pragma once

#include <Eigen/Core>
#include <functional>
#include <span>

#include "analysis/statistics/mixed_model/random_terms.h"
#include "core/base/progress.h"

namespace gazewright::analysis {

// Minus twice a log-likelihood. Its parameters must be scaled so that a change of 1 is large for each.
using DevianceFunction = std::function<double(const Eigen::VectorXd& parameters)>;

// The step of finite differences of such parameters.
inline constexpr double kDifferenceStep = 0.004;

// Returns the parameters that minimise `deviance`, found by BOBYQA from `start`. The first `term_count` are variance
// parameters, and those that converge to 0 are returned as exactly 0. Throws Error if the search does not converge.
[[nodiscard]] Eigen::VectorXd minimiseDeviance(const DevianceFunction& deviance, Eigen::VectorXd start,
                                               Eigen::Index term_count, const Progress& progress);

// Returns the asymptotic covariance of the parameters: twice the pseudo-inverse of the Hessian of `deviance` at
// `minimum`. Throws Error if the Hessian has a negative eigenvalue.
[[nodiscard]] Eigen::MatrixXd computeParameterCovariance(const DevianceFunction& deviance,
                                                         const Eigen::VectorXd& minimum, const Progress& progress);

// Maps the leading variance `parameters` to the terms' standard deviations relative to the residual's, as
// |sinh(parameter)| / √(mean group size × `trial_weight`). The deviance is then nearly quadratic for small and for
// large variances. It is also an even function, so a variance of 0 is an interior point and needs no constraint.
[[nodiscard]] Eigen::VectorXd computeRelativeSds(std::span<const RandomTerm> terms, const Eigen::VectorXd& parameters,
                                                 double trial_weight = 1);

}  // namespace gazewright::analysis
