#include "analysis/statistics/mixed_model/mixed_model.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <iterator>
#include <utility>

#include "analysis/statistics/mixed_model/cell_means_fit.h"
#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// Returns a row per degree of freedom of `effect`: the Kronecker product of treatment contrasts for its factors and of
// averages for the others. F is the same in any basis, but Satterthwaite's approximation is not, and this is
// lmerTest's.
Eigen::MatrixXd makeEffectContrasts(const FactorialDesign& design, FactorSet effect) {
  Eigen::MatrixXd contrasts = Eigen::MatrixXd::Ones(1, 1);
  for (std::size_t index = 0; index < design.getFactors().size(); ++index) {
    const Eigen::Index level_count = std::ssize(design.getFactors()[index].levels);
    Eigen::MatrixXd factor_rows = Eigen::MatrixXd::Constant(1, level_count, 1 / static_cast<double>(level_count));
    if (hasFactor(effect, index)) {
      factor_rows.setConstant(level_count - 1, level_count, -1);
      factor_rows.rightCols(level_count - 1).setIdentity();
    }
    Eigen::MatrixXd product(contrasts.rows() * factor_rows.rows(), contrasts.cols() * level_count);
    for (Eigen::Index row = 0; row < contrasts.rows(); ++row) {
      for (Eigen::Index column = 0; column < contrasts.cols(); ++column) {
        product.block(row * factor_rows.rows(), column * level_count, factor_rows.rows(), level_count) =
            contrasts(row, column) * factor_rows;
      }
    }
    contrasts = std::move(product);
  }
  return contrasts;
}

// Returns the denominator degrees of freedom of the F distribution whose mean is that of the mean of independent
// squared t variables with `dfs` (Fai and Cornelius 1996).
double combineDfs(const Eigen::ArrayXd& dfs) {
  if (dfs.maxCoeff() - dfs.minCoeff() < 1e-8) return dfs.mean();
  if (dfs.minCoeff() <= 2) return 2;
  const double expectation = (dfs / (dfs - 2)).sum();
  return 2 * expectation / (expectation - static_cast<double>(dfs.size()));
}

void requireFiniteInference(double variance, double df) {
  if (variance <= 0 || df <= 0 || !std::isfinite(variance * df))
    throw Error("the fit failed: a contrast has the variance {:.3g} and {:.3g} degrees of freedom", variance, df);
}

EffectTest testEffect(const FactorialDesign& design, const CellMeansFit& fit, FactorSet effect) {
  const Eigen::MatrixXd contrasts = makeEffectContrasts(design, effect);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> decomposition(contrasts * fit.covariance *
                                                                     contrasts.transpose());
  EffectTest test{.effect = effect, .numerator_df = static_cast<double>(contrasts.rows())};
  Eigen::ArrayXd dfs(contrasts.rows());
  for (Eigen::Index index = 0; index < contrasts.rows(); ++index) {
    const Eigen::VectorXd weights = contrasts.transpose() * decomposition.eigenvectors().col(index);
    dfs[index] = fit.compute_df(weights, effect);
    requireFiniteInference(decomposition.eigenvalues()[index], dfs[index]);
    test.f += std::pow(weights.dot(fit.means), 2) / decomposition.eigenvalues()[index] / test.numerator_df;
  }
  test.denominator_df = combineDfs(dfs);
  test.p_value =
      boost::math::cdf(boost::math::complement(boost::math::fisher_f(test.numerator_df, test.denominator_df), test.f));
  return test;
}

// `weights` may involve every effect within `factors`. The interval is simultaneous for `family_size` estimates.
ModelEstimate estimateCombination(const CellMeansFit& fit, const Eigen::VectorXd& weights, FactorSet factors,
                                  std::size_t family_size) {
  const double variance = weights.dot(fit.covariance * weights);
  ModelEstimate estimate{weights.dot(fit.means), std::sqrt(variance), HUGE_VAL};
  for (FactorSet effect = factors; effect != 0; effect = (effect - 1) & factors)
    estimate.df = std::min(estimate.df, fit.compute_df(weights, effect));
  requireFiniteInference(variance, estimate.df);
  const double tail_probability = kSignificanceLevel / 2 / static_cast<double>(family_size);
  const double half_width =
      -estimate.standard_error * boost::math::quantile(boost::math::students_t(estimate.df), tail_probability);
  estimate.ci_low = estimate.value - half_width;
  estimate.ci_high = estimate.value + half_width;
  return estimate;
}

void applyHolmCorrection(std::vector<PairwiseComparison>& family) {
  std::vector<double*> p_values;
  p_values.reserve(family.size());
  for (PairwiseComparison& comparison : family) p_values.push_back(&comparison.p_value);
  std::ranges::sort(p_values, {}, [](const double* p_value) { return *p_value; });
  double max_p_value = 0;
  for (std::size_t rank = 0; rank < p_values.size(); ++rank) {
    max_p_value = std::max(max_p_value, static_cast<double>(p_values.size() - rank) * *p_values[rank]);
    *p_values[rank] = std::min(max_p_value, 1.0);
  }
}

std::vector<PairwiseComparison> compareMarginalCells(const FactorialDesign& design, const CellMeansFit& fit,
                                                     FactorSet effect) {
  const std::size_t marginal_count = design.countMarginalCells(effect);
  std::vector<Eigen::VectorXd> weights(marginal_count, Eigen::VectorXd::Zero(fit.means.size()));
  std::vector<std::size_t> member_cells(marginal_count);
  for (std::size_t cell = 0; cell < design.getCellCount(); ++cell) {
    const std::size_t marginal_index = design.getMarginalIndex(cell, effect);
    weights[marginal_index][static_cast<Eigen::Index>(cell)] =
        static_cast<double>(marginal_count) / static_cast<double>(design.getCellCount());
    member_cells[marginal_index] = cell;
  }
  std::vector<PairwiseComparison> family;
  for (std::size_t factor = 0; factor < design.getFactors().size(); ++factor) {
    if (!hasFactor(effect, factor)) continue;
    const FactorSet other_factors = effect & ~makeFactorSet(factor);
    for (std::size_t first = 0; first < marginal_count; ++first) {
      for (std::size_t second = first + 1; second < marginal_count; ++second) {
        if (design.getMarginalIndex(member_cells[first], other_factors) ==
            design.getMarginalIndex(member_cells[second], other_factors))
          family.push_back({effect, first, second});
      }
    }
  }
  for (PairwiseComparison& comparison : family) {
    const ModelEstimate& difference = comparison.difference = estimateCombination(
        fit, weights[comparison.first_index] - weights[comparison.second_index], effect, family.size());
    comparison.p_value = 2 * boost::math::cdf(boost::math::students_t(difference.df),
                                              -std::abs(difference.value) / difference.standard_error);
  }
  applyHolmCorrection(family);
  return family;
}

}  // namespace

MixedModel fitMixedModel(const FactorialDesign& design, std::span<const double> values, ModelFamily family,
                         const Progress& progress) {
  requireEnoughUnits(design);
  const std::vector<RandomTerm> terms = selectRandomTerms(design);
  const CellMeansFit fit =
      (family == ModelFamily::Linear ? fitLinearModel : fitLogisticModel)(design, terms, values, progress);
  MixedModel model{.family = family, .residual_sd = fit.residual_sd, .deviance = fit.deviance};
  model.components.reserve(terms.size());
  for (Eigen::Index index = 0; const RandomTerm& term : terms)
    model.components.push_back(
        {term.unit, term.factors, static_cast<std::size_t>(term.group_count), fit.term_sds[index++]});
  for (const FactorSet effect : design.listEffects()) {
    model.effects.push_back(testEffect(design, fit, effect));
    model.comparisons.append_range(compareMarginalCells(design, fit, effect));
  }
  model.cell_means.reserve(design.getCellCount());
  for (Eigen::Index cell = 0; cell < fit.means.size(); ++cell) {
    model.cell_means.push_back(
        estimateCombination(fit, Eigen::VectorXd::Unit(fit.means.size(), cell), design.getAllFactors(), 1));
  }
  return model;
}

}  // namespace gazewright::analysis
