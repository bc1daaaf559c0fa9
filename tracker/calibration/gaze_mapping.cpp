#include "tracker/calibration/gaze_mapping.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"

namespace gazewright::tracker {
namespace {

// The error of a fixation on each axis, as a fraction of the targets' spread: 0.15 to 0.3 degrees.
constexpr double kFixationErrorSd = 0.022;
constexpr double kDegreesOfFreedom = 4;
// The fit absorbs about two thirds of the error variance of nine targets, and the median of chi-squared(2) is 1.39.
constexpr double kVariancePerMedianSquaredResidual = 3 / 1.39;
constexpr double kOutlierResidualSd = 6;

bool isFixation(const TargetObservation& observation) { return observation.kind == TargetKind::Fixation; }

}  // namespace

GazeMapping::GazeMapping(const GazeModel& model, std::vector<TargetObservation> observations)
    : model_(model), prior_(model.makePrior()), observations_(std::move(observations)), parameters_(prior_.mean) {}

std::optional<GazeMapping> GazeMapping::fromObservations(std::vector<TargetObservation> observations,
                                                         std::size_t glint_count, const RigGeometry& rig) {
  const std::vector<TargetObservation> fixations(std::from_range, observations | std::views::filter(isFixation));
  const std::optional<GazeModel> model = GazeModel::fromFixations(fixations, glint_count, rig);
  if (!model) return std::nullopt;
  GazeMapping mapping(*model, std::move(observations));
  // The initial parameters are a similarity, so its residuals downweight an outlier before the flexible terms can fit
  // it. They also contain the rig's real distortion, so they must not yet be taken as noise.
  mapping.fitParameters(Weighting::NominalVariance, 7);
  mapping.fitParameters(Weighting::EstimatedVariance, 5);
  mapping.fitParameters(Weighting::WithoutOutliers, 2);
  mapping.error_px_ = mapping.computeLeaveOneOutErrorPx();
  if (!std::isfinite(mapping.error_px_)) return std::nullopt;
  return mapping;
}

void GazeMapping::addDriftCheck(const TargetObservation& check) {
  if (std::cmp_equal(std::ranges::count(observations_, TargetKind::DriftCheck, &TargetObservation::kind),
                     kMaxDriftCheckCount)) {
    observations_.erase(std::ranges::find(observations_, TargetKind::DriftCheck, &TargetObservation::kind));
  }
  observations_.push_back(check);
  fitParameters(Weighting::EstimatedVariance, 2);
  fitParameters(Weighting::WithoutOutliers, 2);
}

// Iteratively reweighted least squares.
void GazeMapping::fitParameters(Weighting weighting, int iteration_count) {
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    updateWeights(weighting);
    takeGaussNewtonStep();
  }
}

double GazeMapping::computeNoiseVariance(const TargetObservation& observation) const {
  return square(model_.getTargetSpreadPx()) *
         (square(kFixationErrorSd) + square(observation.summary.scatter_px / model_.getOffsetSpreadPx()));
}

Point GazeMapping::computeResidualPx(const TargetObservation& observation) const {
  return observation.target_px - model_.predictGaze(parameters_, observation.summary.mean, observation.kind);
}

// If the fixations fit worse than expected, their variance is raised, and the prior gains weight.
void GazeMapping::updateWeights(Weighting weighting) {
  std::vector<double> squared_residuals;
  std::vector<double> fixation_squared_residuals;
  squared_residuals.reserve(observations_.size());
  for (const TargetObservation& observation : observations_) {
    squared_residuals.push_back(squaredNorm(computeResidualPx(observation)) / computeNoiseVariance(observation));
    if (isFixation(observation)) fixation_squared_residuals.push_back(squared_residuals.back());
  }
  const double variance_factor =
      weighting == Weighting::NominalVariance
          ? 1
          : std::max(1.0, kVariancePerMedianSquaredResidual * computeMedian(std::move(fixation_squared_residuals)));
  weights_.resize(observations_.size());
  for (std::size_t i = 0; i < observations_.size(); ++i) {
    const double squared_residual = squared_residuals[i] / variance_factor;
    weights_[i] = weighting == Weighting::WithoutOutliers && squared_residual > square(kOutlierResidualSd)
                      ? 0
                      : (kDegreesOfFreedom + 2) / (kDegreesOfFreedom + squared_residual) /
                            (variance_factor * computeNoiseVariance(observations_[i]));
  }
}

GazeMapping::Gradient GazeMapping::computeGradient(const EyeMeasurement& measurement, TargetKind kind) const {
  constexpr double kStep = 1e-6;
  const Point gaze_px = model_.predictGaze(parameters_, measurement, kind);
  Gradient gradient;
  GazeModel::Parameters perturbed = parameters_;
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    perturbed[i] += kStep;
    gradient[i] = (model_.predictGaze(perturbed, measurement, kind) - gaze_px) / kStep;
    perturbed[i] = parameters_[i];
  }
  return gradient;
}

void GazeMapping::takeGaussNewtonStep() {
  constexpr int kSize = GazeModel::ParameterCount;
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(kSize, kSize);  // Only the lower triangle is used.
  Eigen::VectorXd rhs(kSize);
  for (int i = 0; i < kSize; ++i) {
    hessian(i, i) = 1 / square(prior_.sd[i]);
    rhs[i] = (prior_.mean[i] - parameters_[i]) * hessian(i, i);
  }
  for (const auto& [observation, weight] : std::views::zip(observations_, weights_)) {
    const Gradient gradient = computeGradient(observation.summary.mean, observation.kind);
    const Point residual_px = computeResidualPx(observation);
    for (int i = 0; i < kSize; ++i) {
      rhs[i] += weight * dot(gradient[i], residual_px);
      for (int j = 0; j <= i; ++j) hessian(i, j) += weight * dot(gradient[i], gradient[j]);
    }
  }
  const Eigen::MatrixXd covariance = hessian.llt().solve(Eigen::MatrixXd::Identity(kSize, kSize));
  for (int i = 0; i < kSize; ++i) {
    parameters_[i] += covariance.col(i).dot(rhs);
    std::ranges::copy(covariance.col(i), covariance_[i].begin());
  }
}

double GazeMapping::computePosteriorVariance(const Gradient& gradient) const {
  double variance = 0;
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    for (std::size_t j = 0; j < gradient.size(); ++j) variance += covariance_[i][j] * dot(gradient[i], gradient[j]);
  }
  return variance;
}

// The leave-one-out error of an observation is residual / (1 - leverage), so one fit gives the errors of all.
double GazeMapping::computeLeaveOneOutErrorPx() const {
  double squared_sum = 0;
  int inlier_count = 0;
  for (const auto& [observation, weight] : std::views::zip(observations_, weights_)) {
    if (!isFixation(observation) || weight == 0) continue;
    const double leverage =
        weight * computePosteriorVariance(computeGradient(observation.summary.mean, observation.kind)) / 2;
    squared_sum += squaredNorm(computeResidualPx(observation)) / square(std::max(0.01, 1 - leverage));
    ++inlier_count;
  }
  return std::sqrt(squared_sum / inlier_count);
}

std::optional<Point> GazeMapping::computeGaze(const EyeMeasurement& measurement) const {
  if (!model_.isInRange(parameters_, measurement)) return std::nullopt;
  return model_.predictGaze(parameters_, measurement, TargetKind::DriftCheck);
}

std::optional<HeadPosition> GazeMapping::computeHeadPosition(const EyeMeasurement& measurement) const {
  std::optional<HeadPosition> position = model_.computeHeadPosition(parameters_, measurement);
  if (!position) return std::nullopt;
  Gradient gradient = computeGradient(measurement, TargetKind::DriftCheck);
  std::fill(gradient.begin(), gradient.begin() + GazeModel::Parallax, Point());
  std::fill(gradient.begin() + GazeModel::PupilShiftX, gradient.end(), Point());
  position->expected_error_deg = std::sqrt(computePosteriorVariance(gradient)) / model_.getScreenPxPerDegree();
  return position;
}

}  // namespace gazewright::tracker
