#pragma once

#include <Eigen/SparseCholesky>
#include <span>
#include <vector>

#include "analysis/statistics/mixed_model/random_terms.h"

namespace gazewright::analysis {

// The normal equations of penalised weighted least squares, (ΛZ)ᵀW(ΛZ) + I, as in lme4 (Bates et al. 2015). Z has an
// indicator column for each group of each random term, and Λ scales them by their term's relative standard deviation.
// Indicator columns of the design's cells may follow, which are neither scaled nor penalised.
class PenalisedSystem {
 public:
  enum class Columns { RandomOnly, RandomAndCells };
  // Of the subjects' or of the images' terms, whichever have fewer. They form a dense block of the factorisation.
  static constexpr int kMaxCrossedGroupCount = 4000;

  // The weights are initially 1.
  PenalisedSystem(const FactorialDesign& design, std::span<const RandomTerm> terms, Columns columns);

  void setWeights(const Eigen::VectorXd& trial_weights);
  // `relative_sds` has an element per term.
  void setRelativeSds(const Eigen::VectorXd& relative_sds);
  // Must follow both setters. Throws Error if the matrix is not positive definite.
  void factorise();

  [[nodiscard]] Eigen::Index getColumnCount() const { return column_scales_.size(); }
  // Returns the diagonal of Λ.
  [[nodiscard]] const Eigen::VectorXd& getColumnScales() const { return column_scales_; }
  // Returns Zᵀ `trial_values`, which does not depend on Λ.
  [[nodiscard]] Eigen::VectorXd sumByColumn(const Eigen::VectorXd& trial_values) const;
  // Returns ZΛ `coefficients`.
  [[nodiscard]] Eigen::VectorXd predictTrials(const Eigen::VectorXd& coefficients) const;
  [[nodiscard]] double computeLogDeterminant() const { return solver_.vectorD().array().log().sum(); }
  [[nodiscard]] Eigen::VectorXd solveSystem(const Eigen::VectorXd& rhs) const { return solver_.solve(rhs); }

 private:
  std::vector<int> first_column_by_term_;  // Ends with the number of random columns.
  Eigen::MatrixXi columns_by_trial_;       // Column t lists the nonzero columns of Z in row t, in ascending order.
  Eigen::MatrixXi entries_by_trial_;       // Column t lists the indices of the nonzeros that trial t adds to.
  Eigen::VectorXd cross_products_;         // The nonzeros of ZᵀWZ.
  Eigen::VectorXd column_scales_;
  Eigen::SparseMatrix<double> matrix_;  // The upper triangle.
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper> solver_;
};

}  // namespace gazewright::analysis
