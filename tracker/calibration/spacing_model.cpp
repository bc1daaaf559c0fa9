#include "tracker/calibration/spacing_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace gazewright::tracker {
namespace {

constexpr double kLinearSpacingSd = 0.028;
constexpr double kQuadraticSpacingSd = 0.014;
// A larger residual means that the head moved during the calibration, not that the spacing is measured poorly.
constexpr double kMaxSpacingErrorSd = 0.02;

}  // namespace

SpacingModel::SpacingModel(std::span<const EyeMeasurement> fixations, Point mean_offset, double spread_px)
    : mean_offset_(mean_offset), spread_px_(spread_px) {
  const double residual_sd = fitCoefficients(fixations, kMaxSpacingErrorSd);
  if (residual_sd > kMaxSpacingErrorSd) fitCoefficients(fixations, residual_sd);
  error_sd_ = std::clamp(0.8 * residual_sd, 1e-4, kMaxSpacingErrorSd);
}

std::array<double, SpacingModel::kTermCount> SpacingModel::computeQuadraticTerms(Point pupil_offset) const {
  const auto [x, y] = (pupil_offset - mean_offset_) / spread_px_;
  return {1, x, y, x * x, x * y, y * y};
}

double SpacingModel::fitCoefficients(std::span<const EyeMeasurement> fixations, double noise_sd) {
  using Vector = Eigen::Matrix<double, kTermCount, 1>;
  using Matrix = Eigen::Matrix<double, kTermCount, kTermCount>;
  Matrix normal_matrix = Matrix::Zero();
  for (int i = 1; i < kTermCount; ++i)
    normal_matrix(i, i) = square(noise_sd / (i <= 2 ? kLinearSpacingSd : kQuadraticSpacingSd));
  Vector rhs = Vector::Zero();
  for (const EyeMeasurement& fixation : fixations) {
    const Vector terms(computeQuadraticTerms(fixation.pupil_offset).data());
    normal_matrix += terms.lazyProduct(terms.transpose());
    rhs += terms * fixation.log_spacing;
  }
  const Eigen::LLT<Matrix> solver(normal_matrix);
  const Vector solution = solver.solve(rhs);
  std::ranges::copy(solution, coefficients_.begin());
  double squared_sum = 0;
  for (const EyeMeasurement& fixation : fixations) {
    const Vector terms(computeQuadraticTerms(fixation.pupil_offset).data());
    const Vector weights = solver.solve(terms);
    squared_sum += square((fixation.log_spacing - terms.dot(solution)) / std::max(0.01, 1 - terms.dot(weights)));
  }
  return std::sqrt(squared_sum / static_cast<double>(fixations.size()));
}

double SpacingModel::computeDepthCue(const EyeMeasurement& measurement) const {
  const auto terms = computeQuadraticTerms(measurement.pupil_offset);
  const double cue =
      measurement.log_spacing - std::inner_product(terms.begin(), terms.end(), coefficients_.begin(), 0.0);
  return cue * square(cue) / (square(cue) + square(error_sd_));
}

}  // namespace gazewright::tracker
