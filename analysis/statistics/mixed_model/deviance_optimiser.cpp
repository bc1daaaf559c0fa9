#include "analysis/statistics/mixed_model/deviance_optimiser.h"

#include <nlopt.h>

#include <Eigen/Eigenvalues>
#include <cmath>
#include <exception>
#include <iterator>
#include <memory>

#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

constexpr double kMaxVarianceParameter = 9;  // Beyond it, the residual sum of squares is lost in rounding.

struct DevianceSearch {
  const DevianceFunction* deviance = nullptr;
  const Progress* progress = nullptr;
  nlopt_opt solver = nullptr;
  double evaluation_count = 0;
  std::exception_ptr exception;

  // Exceptions must not propagate through NLopt, which is a C library.
  static double evaluateDeviance(unsigned count, const double* point, double* /*gradient*/, void* self) {
    DevianceSearch& search = *static_cast<DevianceSearch*>(self);
    try {
      // The number of evaluations is unknown in advance, and typically 20 per parameter.
      search.progress->reportFraction(1 - std::exp(-++search.evaluation_count / (15.0 * count)));
      const double value = (*search.deviance)(Eigen::Map<const Eigen::VectorXd>(point, count));
      if (!std::isfinite(value)) throw Error("the fit failed: the deviance is {}", value);
      return value;
    } catch (...) {
      search.exception = std::current_exception();
      nlopt_force_stop(search.solver);
      return 0;
    }
  }
};

Eigen::MatrixXd computeHessian(const DevianceFunction& deviance, const Eigen::VectorXd& point,
                               const Progress& progress) {
  const Eigen::Index count = point.size();
  const double centre_value = deviance(point);
  const auto compute_curvature = [&](const Eigen::VectorXd& direction) {
    const Eigen::VectorXd step = kDifferenceStep * direction;
    return (deviance(point + step) + deviance(point - step) - 2 * centre_value) / (kDifferenceStep * kDifferenceStep);
  };
  Eigen::MatrixXd hessian(count, count);
  for (Eigen::Index row = 0; row < count; ++row) {
    progress.reportFraction(static_cast<double>(row) / static_cast<double>(count));
    hessian(row, row) = compute_curvature(Eigen::VectorXd::Unit(count, row));
    for (Eigen::Index column = 0; column < row; ++column) {
      const double curvature =
          compute_curvature(Eigen::VectorXd::Unit(count, row) + Eigen::VectorXd::Unit(count, column));
      hessian(row, column) = hessian(column, row) = (curvature - hessian(row, row) - hessian(column, column)) / 2;
    }
  }
  return hessian;
}

}  // namespace

Eigen::VectorXd minimiseDeviance(const DevianceFunction& deviance, Eigen::VectorXd start, Eigen::Index term_count,
                                 const Progress& progress) {
  constexpr double kParameterTolerance = 1e-5;
  constexpr double kSingularThreshold = 1e-3;
  constexpr int kMaxEvaluationsPerParameter = 2000;
  if (start.size() == 0) return start;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> solver(
      nlopt_create(NLOPT_LN_BOBYQA, static_cast<unsigned>(start.size())), nlopt_destroy);
  DevianceSearch search{&deviance, &progress, solver.get()};
  Eigen::VectorXd upper_bounds = Eigen::VectorXd::Constant(start.size(), HUGE_VAL);
  upper_bounds.head(term_count).fill(kMaxVarianceParameter);
  const Eigen::VectorXd lower_bounds = -upper_bounds;
  nlopt_set_min_objective(solver.get(), DevianceSearch::evaluateDeviance, &search);
  nlopt_set_lower_bounds(solver.get(), lower_bounds.data());
  nlopt_set_upper_bounds(solver.get(), upper_bounds.data());
  nlopt_set_initial_step1(solver.get(), 0.5);
  nlopt_set_xtol_abs1(solver.get(), kParameterTolerance);
  nlopt_set_maxeval(solver.get(), kMaxEvaluationsPerParameter * static_cast<int>(start.size()));
  double min_deviance = 0;
  const nlopt_result status = nlopt_optimize(solver.get(), start.data(), &min_deviance);
  if (search.exception) std::rethrow_exception(search.exception);
  // A search that rounding has stopped is at the minimum as closely as the deviance allows.
  if (status == NLOPT_MAXEVAL_REACHED || (status < 0 && status != NLOPT_ROUNDOFF_LIMITED))
    throw Error("the fit failed: no convergence after {} evaluations of the deviance", search.evaluation_count);
  for (double& parameter : start.head(term_count)) {
    parameter = std::abs(parameter) < kSingularThreshold ? 0 : std::abs(parameter);
    if (parameter > kMaxVarianceParameter - 0.5)
      throw Error("the fit failed: subjects, images and conditions determine the measure, which leaves no residual");
  }
  return start;
}

Eigen::MatrixXd computeParameterCovariance(const DevianceFunction& deviance, const Eigen::VectorXd& minimum,
                                           const Progress& progress) {
  constexpr double kZeroEigenvalue = 1e-6;
  constexpr double kMinEigenvalue = -1e-2;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> decomposition(computeHessian(deviance, minimum, progress));
  const Eigen::ArrayXd eigenvalues = decomposition.eigenvalues();
  if (!(eigenvalues.minCoeff() > kMinEigenvalue))
    throw Error("the fit failed: the Hessian has the negative eigenvalue {:.3g}", eigenvalues.minCoeff());
  const Eigen::VectorXd variances = (eigenvalues > kZeroEigenvalue).select(2 / eigenvalues, 0);
  return decomposition.eigenvectors() * variances.asDiagonal() * decomposition.eigenvectors().transpose();
}

Eigen::VectorXd computeRelativeSds(std::span<const RandomTerm> terms, const Eigen::VectorXd& parameters,
                                   double trial_weight) {
  Eigen::VectorXd relative_sds(terms.size());
  for (Eigen::Index index = 0; index < std::ssize(terms); ++index) {
    const double group_size = static_cast<double>(terms[index].group_by_trial.size()) / terms[index].group_count;
    relative_sds[index] = std::abs(std::sinh(parameters[index])) / std::sqrt(group_size * trial_weight);
  }
  return relative_sds;
}

}  // namespace gazewright::analysis
