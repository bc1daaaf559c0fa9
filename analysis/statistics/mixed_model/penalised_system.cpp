#include "analysis/statistics/mixed_model/penalised_system.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

void requireTractableTerms(std::span<const RandomTerm> terms) {
  std::array<int, kSamplingUnits.size()> group_counts{};
  for (const RandomTerm& term : terms) group_counts[std::to_underlying(term.unit)] += term.group_count;
  if (std::ranges::min(group_counts) > PenalisedSystem::kMaxCrossedGroupCount) {
    throw Error("the model has {} random effects of subjects and {} of images, expected at most {} of either",
                group_counts[0], group_counts[1], PenalisedSystem::kMaxCrossedGroupCount);
  }
}

// Calls visit(trial, pair_index, row, column) for each element of the upper triangle that a trial adds to.
void forEachColumnPair(const Eigen::MatrixXi& columns_by_trial, const auto& visit) {
  for (Eigen::Index trial = 0; trial < columns_by_trial.cols(); ++trial) {
    for (Eigen::Index second = 0, pair_index = 0; second < columns_by_trial.rows(); ++second) {
      for (Eigen::Index first = 0; first <= second; ++first)
        visit(trial, pair_index++, columns_by_trial(first, trial), columns_by_trial(second, trial));
    }
  }
}

}  // namespace

PenalisedSystem::PenalisedSystem(const FactorialDesign& design, std::span<const RandomTerm> terms, Columns columns)
    : first_column_by_term_(terms.size() + 1) {
  requireTractableTerms(terms);
  const bool has_cells = columns == Columns::RandomAndCells;
  const Eigen::Index trial_count = std::ssize(design.getTrials());
  const Eigen::Index term_count = std::ssize(terms);
  columns_by_trial_.resize(term_count + (has_cells ? 1 : 0), trial_count);
  for (Eigen::Index term = 0; term < term_count; ++term) {
    first_column_by_term_[term + 1] = first_column_by_term_[term] + terms[term].group_count;
    for (Eigen::Index trial = 0; trial < trial_count; ++trial)
      columns_by_trial_(term, trial) = first_column_by_term_[term] + terms[term].group_by_trial[trial];
  }
  for (Eigen::Index trial = 0; has_cells && trial < trial_count; ++trial) {
    columns_by_trial_(term_count, trial) =
        first_column_by_term_.back() + static_cast<int>(design.getTrials()[trial].cell_index);
  }
  column_scales_.setOnes(first_column_by_term_.back() + (has_cells ? static_cast<int>(design.getCellCount()) : 0));

  entries_by_trial_.resize(columns_by_trial_.rows() * (columns_by_trial_.rows() + 1) / 2, trial_count);
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries_by_trial_.size());
  forEachColumnPair(columns_by_trial_,
                    [&](Eigen::Index, Eigen::Index, int row, int column) { triplets.emplace_back(row, column, 1); });
  matrix_.resize(getColumnCount(), getColumnCount());
#ifndef __clang_analyzer__  // It cannot follow the invariants of Eigen's sparse indices.
  matrix_.setFromTriplets(triplets.begin(), triplets.end());
  forEachColumnPair(columns_by_trial_, [&](Eigen::Index trial, Eigen::Index pair_index, int row, int column) {
    entries_by_trial_(pair_index, trial) = static_cast<int>(&matrix_.coeffRef(row, column) - matrix_.valuePtr());
  });
  cross_products_ = matrix_.coeffs();
  if (getColumnCount() > 0) solver_.analyzePattern(matrix_);
#endif
}

void PenalisedSystem::setWeights(const Eigen::VectorXd& trial_weights) {
  cross_products_.setZero();
  for (Eigen::Index trial = 0; trial < trial_weights.size(); ++trial) {
    for (const int entry : entries_by_trial_.col(trial)) cross_products_[entry] += trial_weights[trial];
  }
}

void PenalisedSystem::setRelativeSds(const Eigen::VectorXd& relative_sds) {
  for (Eigen::Index term = 0; term < relative_sds.size(); ++term) {
    std::fill(column_scales_.data() + first_column_by_term_[term],
              column_scales_.data() + first_column_by_term_[term + 1], relative_sds[term]);
  }
}

void PenalisedSystem::factorise() {
  double* values = matrix_.valuePtr();
  for (Eigen::Index column = 0; column < getColumnCount(); ++column) {
    const int end_entry = matrix_.outerIndexPtr()[column + 1];
    for (int entry = matrix_.outerIndexPtr()[column]; entry < end_entry; ++entry)
      values[entry] = cross_products_[entry] * column_scales_[column] * column_scales_[matrix_.innerIndexPtr()[entry]];
    // The diagonal element is the last of its column.
    if (column < first_column_by_term_.back()) values[end_entry - 1] += 1;
  }
#ifndef __clang_analyzer__
  solver_.factorize(matrix_);
#endif
  if (solver_.info() != Eigen::Success || !(solver_.vectorD().minCoeff() > 0))
    throw Error("the fit failed: the normal equations are not positive definite");
}

Eigen::VectorXd PenalisedSystem::sumByColumn(const Eigen::VectorXd& trial_values) const {
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(getColumnCount());
  for (Eigen::Index trial = 0; trial < trial_values.size(); ++trial) {
    for (const int column : columns_by_trial_.col(trial)) sums[column] += trial_values[trial];
  }
  return sums;
}

Eigen::VectorXd PenalisedSystem::predictTrials(const Eigen::VectorXd& coefficients) const {
  const Eigen::VectorXd scaled_coefficients = coefficients.cwiseProduct(column_scales_);
  Eigen::VectorXd predictions = Eigen::VectorXd::Zero(columns_by_trial_.cols());
  for (Eigen::Index trial = 0; trial < predictions.size(); ++trial) {
    for (const int column : columns_by_trial_.col(trial)) predictions[trial] += scaled_coefficients[column];
  }
  return predictions;
}

}  // namespace gazewright::analysis
