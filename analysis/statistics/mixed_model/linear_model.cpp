#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <vector>

#include "analysis/statistics/mixed_model/cell_means_fit.h"
#include "analysis/statistics/mixed_model/deviance_optimiser.h"
#include "analysis/statistics/mixed_model/penalised_system.h"
#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// The restricted likelihood of `residuals`, as a function of the variance parameters.
class RestrictedLikelihood {
 public:
  RestrictedLikelihood(const FactorialDesign& design, std::span<const RandomTerm> terms,
                       const Eigen::VectorXd& residuals)
      : terms_(terms),
        system_(design, terms, PenalisedSystem::Columns::RandomAndCells),
        column_sums_(system_.sumByColumn(residuals)),
        total_sum_of_squares_(residuals.squaredNorm()),
        cell_count_(static_cast<Eigen::Index>(design.getCellCount())),
        residual_df_(static_cast<double>(residuals.size() - cell_count_)) {}

  // The other members refer to the last `parameters`.
  void setParameters(const Eigen::VectorXd& parameters) {
    system_.setRelativeSds(computeRelativeSds(terms_, parameters));
    system_.factorise();
    const Eigen::VectorXd rhs = column_sums_.cwiseProduct(system_.getColumnScales());
    coefficients_ = system_.solveSystem(rhs);
    penalised_sum_of_squares_ = total_sum_of_squares_ - rhs.dot(coefficients_);
  }

  [[nodiscard]] double computeResidualVariance() const { return penalised_sum_of_squares_ / residual_df_; }
  [[nodiscard]] double computeDeviance(double residual_variance) const {
    return system_.computeLogDeterminant() + penalised_sum_of_squares_ / residual_variance +
           residual_df_ * std::log(2 * std::numbers::pi * residual_variance);
  }
  [[nodiscard]] Eigen::VectorXd getCellMeans() const { return coefficients_.tail(cell_count_); }
  [[nodiscard]] Eigen::MatrixXd computeCellCovariance(double residual_variance) const {
    const Eigen::Index column_count = system_.getColumnCount();
    Eigen::MatrixXd covariance(cell_count_, cell_count_);
    for (Eigen::Index cell = 0; cell < cell_count_; ++cell) {
      covariance.col(cell) =
          system_.solveSystem(Eigen::VectorXd::Unit(column_count, column_count - cell_count_ + cell)).tail(cell_count_);
    }
    return residual_variance * covariance;
  }

 private:
  std::span<const RandomTerm> terms_;
  PenalisedSystem system_;
  Eigen::VectorXd column_sums_;
  double total_sum_of_squares_;
  Eigen::Index cell_count_;
  double residual_df_;
  Eigen::VectorXd coefficients_;
  double penalised_sum_of_squares_ = 0;
};

// The parameters are the variance parameters followed by the logarithm of the residual variance.
struct SatterthwaiteDf {
  Eigen::MatrixXd cell_covariance;
  std::vector<Eigen::MatrixXd> covariance_derivatives;  // By each parameter.
  Eigen::MatrixXd parameter_covariance;

  double operator()(const Eigen::VectorXd& weights, FactorSet /*effect*/) const {
    Eigen::VectorXd gradient(covariance_derivatives.size());
    for (Eigen::Index index = 0; index < gradient.size(); ++index)
      gradient[index] = weights.dot(covariance_derivatives[index] * weights);
    const double variance = weights.dot(cell_covariance * weights);
    return 2 * variance * variance / gradient.dot(parameter_covariance * gradient);
  }
};

SatterthwaiteDf prepareSatterthwaiteDf(RestrictedLikelihood& likelihood, const Eigen::VectorXd& parameters,
                                       double residual_variance, const Progress& progress) {
  const Eigen::Index term_count = parameters.size();
  const auto compute_covariance = [&](const Eigen::VectorXd& point) {
    likelihood.setParameters(point);
    return likelihood.computeCellCovariance(residual_variance);
  };
  SatterthwaiteDf result{.cell_covariance = compute_covariance(parameters)};
  result.covariance_derivatives.reserve(term_count + 1);
  for (Eigen::Index term = 0; term < term_count; ++term) {
    const Eigen::VectorXd step = kDifferenceStep * Eigen::VectorXd::Unit(term_count, term);
    result.covariance_derivatives.emplace_back(
        (compute_covariance(parameters + step) - compute_covariance(parameters - step)) / (2 * kDifferenceStep));
  }
  result.covariance_derivatives.push_back(result.cell_covariance);

  Eigen::VectorXd minimum(term_count + 1);
  minimum.head(term_count) = parameters;
  minimum[term_count] = std::log(residual_variance);
  const auto compute_deviance = [&](const Eigen::VectorXd& point) {
    likelihood.setParameters(point);
    return likelihood.computeDeviance(std::exp(point[term_count]));
  };
  result.parameter_covariance = computeParameterCovariance(compute_deviance, minimum, progress);
  return result;
}

}  // namespace

CellMeansFit fitLinearModel(const FactorialDesign& design, std::span<const RandomTerm> terms,
                            std::span<const double> values, const Progress& progress) {
  constexpr double kMinRelativeResidual = 1e-10;
  // Subtracting the cells' averages changes no estimate, and avoids cancellation in the sum of squares.
  const CellAverages averages(design, values);
  Eigen::VectorXd residuals(values.size());
  for (Eigen::Index index = 0; index < residuals.size(); ++index)
    residuals[index] = values[index] - averages.means[static_cast<Eigen::Index>(design.getTrials()[index].cell_index)];
  if (!(residuals.cwiseAbs().maxCoeff() > kMinRelativeResidual * averages.means.abs().maxCoeff()))
    throw Error("the fit failed: the measure does not vary within any condition");

  RestrictedLikelihood likelihood(design, terms, residuals);
  const auto compute_profiled_deviance = [&](const Eigen::VectorXd& point) {
    likelihood.setParameters(point);
    return likelihood.computeDeviance(likelihood.computeResidualVariance());
  };
  const Eigen::VectorXd parameters =
      minimiseDeviance(compute_profiled_deviance, Eigen::VectorXd::Constant(std::ssize(terms), 1.5), std::ssize(terms),
                       progress.makeSubrange(0, 0.7));
  CellMeansFit fit{.deviance = compute_profiled_deviance(parameters)};
  const double residual_variance = likelihood.computeResidualVariance();
  fit.means = averages.means.matrix() + likelihood.getCellMeans();
  fit.residual_sd = std::sqrt(residual_variance);
  fit.term_sds = std::sqrt(residual_variance) * computeRelativeSds(terms, parameters);
  const SatterthwaiteDf compute_df =
      prepareSatterthwaiteDf(likelihood, parameters, residual_variance, progress.makeSubrange(0.7, 1));
  fit.covariance = compute_df.cell_covariance;
  fit.compute_df = compute_df;
  return fit;
}

}  // namespace gazewright::analysis
