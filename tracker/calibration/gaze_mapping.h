#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "tracker/calibration/gaze_model.h"

namespace gazewright::tracker {

// A GazeModel with the maximum a posteriori estimate of its parameters, under a Student-t distribution of the errors.
class GazeMapping {
 public:
  static constexpr std::size_t kMaxDriftCheckCount = 30;

  // Returns nullopt unless `observations` has four or more non-collinear fixations. See GazeModel::fromFixations.
  [[nodiscard]] static std::optional<GazeMapping> fromObservations(std::vector<TargetObservation> observations,
                                                                   std::size_t glint_count, const RigGeometry& rig);

  // Refits with `check`, whose kind must be DriftCheck. Only the latest kMaxDriftCheckCount checks are retained.
  void addDriftCheck(const TargetObservation& check);

  // Returns nullopt if `measurement` is far outside the calibrated range.
  [[nodiscard]] std::optional<Point> computeGaze(const EyeMeasurement& measurement) const;
  [[nodiscard]] std::optional<HeadPosition> computeHeadPosition(const EyeMeasurement& measurement) const;

  [[nodiscard]] const GazeModel& getModel() const { return model_; }
  // Returns the RMS leave-one-out error of the fixations that are not outliers.
  [[nodiscard]] double getErrorPx() const { return error_px_; }
  // Returns whether the fit ignores the element `index` of the initial observations.
  [[nodiscard]] bool isOutlier(std::size_t index) const { return weights_[index] == 0; }

 private:
  enum class Weighting { NominalVariance, EstimatedVariance, WithoutOutliers };
  using Gradient = std::array<Point, GazeModel::ParameterCount>;

  GazeMapping(const GazeModel& model, std::vector<TargetObservation> observations);

  void fitParameters(Weighting weighting, int iteration_count);
  void updateWeights(Weighting weighting);
  void takeGaussNewtonStep();
  [[nodiscard]] double computeLeaveOneOutErrorPx() const;
  [[nodiscard]] double computeNoiseVariance(const TargetObservation& observation) const;
  [[nodiscard]] Point computeResidualPx(const TargetObservation& observation) const;
  [[nodiscard]] Gradient computeGradient(const EyeMeasurement& measurement, TargetKind kind) const;
  // Returns the posterior variance of the gaze position along `gradient`, summed over both axes.
  [[nodiscard]] double computePosteriorVariance(const Gradient& gradient) const;

  GazeModel model_;
  GazeModel::Prior prior_;
  std::vector<TargetObservation> observations_;
  std::vector<double> weights_;  // Parallel to `observations_`, in 1 / px^2.
  GazeModel::Parameters parameters_;
  std::array<GazeModel::Parameters, GazeModel::ParameterCount> covariance_{};
  double error_px_ = 0;
};

}  // namespace gazewright::tracker
