#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>
#include <span>

#include "analysis/statistics/mixed_model/random_terms.h"
#include "core/base/progress.h"

namespace gazewright::analysis {

// A mixed model whose fixed effects are the means of the design's cells, on the scale of the linear predictor.
struct CellMeansFit {
  Eigen::VectorXd means;
  Eigen::MatrixXd covariance;
  Eigen::VectorXd term_sds;
  std::optional<double> residual_sd;  // nullopt for the logistic model.
  double deviance = 0;
  // Returns the degrees of freedom of `weights`·`means`, which is a contrast of `effect`.
  std::function<double(const Eigen::VectorXd& weights, FactorSet effect)> compute_df;
};

// Fits by restricted maximum likelihood. The degrees of freedom are Satterthwaite's, from the observed information as
// in lmerTest (Kuznetsova et al. 2017). Throws Error if the fit fails.
[[nodiscard]] CellMeansFit fitLinearModel(const FactorialDesign& design, std::span<const RandomTerm> terms,
                                          std::span<const double> values, const Progress& progress);

// Fits `values` of 0 and 1 by maximum likelihood with the Laplace approximation, as lme4's glmer does. The degrees of
// freedom are those of computeDesignDf(), because the normal approximation rejects too often with few units. The
// result refers to `design` and `terms`. Throws Error if the fit fails.
[[nodiscard]] CellMeansFit fitLogisticModel(const FactorialDesign& design, std::span<const RandomTerm> terms,
                                            std::span<const double> values, const Progress& progress);

// The number of trials and the mean of their values, for each cell.
struct CellAverages {
  Eigen::ArrayXd counts;
  Eigen::ArrayXd means;

  CellAverages(const FactorialDesign& design, std::span<const double> values)
      : counts(Eigen::ArrayXd::Zero(static_cast<Eigen::Index>(design.getCellCount()))), means(counts) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto cell = static_cast<Eigen::Index>(design.getTrials()[index].cell_index);
      means[cell] += (values[index] - means[cell]) / ++counts[cell];
    }
  }
};

}  // namespace gazewright::analysis
