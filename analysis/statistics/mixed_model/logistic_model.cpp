#include <cmath>
#include <iterator>
#include <utility>

#include "analysis/statistics/mixed_model/cell_means_fit.h"
#include "analysis/statistics/mixed_model/deviance_optimiser.h"
#include "analysis/statistics/mixed_model/penalised_system.h"
#include "core/base/error.h"

namespace gazewright::analysis {
namespace {

// The Laplace approximation to the likelihood of binary values.
class LaplaceLikelihood {
 public:
  LaplaceLikelihood(const FactorialDesign& design, std::span<const RandomTerm> terms, std::span<const double> values)
      : design_(&design),
        system_(design, terms, PenalisedSystem::Columns::RandomOnly),
        values_(Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values))),
        offsets_(values_.size()),
        modes_(Eigen::VectorXd::Zero(system_.getColumnCount())) {}

  // Finds the conditional modes of the random effects by Newton's method, starting from those of the previous call.
  double computeDeviance(const Eigen::VectorXd& term_sds, const Eigen::VectorXd& cell_logits) {
    constexpr int kMaxIterationCount = 200;
    constexpr double kModeTolerance = 1e-9;  // The Hessian of the deviance is found by finite differences.
    constexpr double kMaxUndampedStep = 1e-2;
    system_.setRelativeSds(term_sds);
    for (Eigen::Index trial = 0; trial < offsets_.size(); ++trial)
      offsets_[trial] = cell_logits[static_cast<Eigen::Index>(design_->getTrials()[trial].cell_index)];
    if (modes_.size() == 0) return computePenalisedDeviance(modes_);
    for (int iteration = 0; iteration < kMaxIterationCount; ++iteration) {
      const Eigen::ArrayXd probabilities = 1 / (1 + (-computeLogits(modes_)).exp());
      system_.setWeights(probabilities * (1 - probabilities));
      system_.factorise();
      Eigen::VectorXd step = system_.solveSystem(
          system_.sumByColumn(values_ - probabilities).cwiseProduct(system_.getColumnScales()) - modes_);
      if (step.cwiseAbs().maxCoeff() < kModeTolerance)
        return computePenalisedDeviance(modes_) + system_.computeLogDeterminant();
      if (step.cwiseAbs().maxCoeff() > kMaxUndampedStep) {
        const double current_deviance = computePenalisedDeviance(modes_);
        while (step.cwiseAbs().maxCoeff() > kModeTolerance &&
               computePenalisedDeviance(modes_ + step) > current_deviance)
          step /= 2;
      }
      modes_ += step;
    }
    throw Error("the fit failed: the random effects did not converge in {} iterations", kMaxIterationCount);
  }

 private:
  [[nodiscard]] Eigen::ArrayXd computeLogits(const Eigen::VectorXd& modes) const {
    return offsets_ + system_.predictTrials(modes).array();
  }

  [[nodiscard]] double computePenalisedDeviance(const Eigen::VectorXd& modes) const {
    const Eigen::ArrayXd logits = computeLogits(modes);
    return 2 * (logits.max(0) - values_ * logits + (1 + (-logits.abs()).exp()).log()).sum() + modes.squaredNorm();
  }

  const FactorialDesign* design_;
  PenalisedSystem system_;
  Eigen::ArrayXd values_;
  Eigen::ArrayXd offsets_;
  Eigen::VectorXd modes_;
};

}  // namespace

CellMeansFit fitLogisticModel(const FactorialDesign& design, std::span<const RandomTerm> terms,
                              std::span<const double> values, const Progress& progress) {
  constexpr double kMaxTermSd = 10;  // In logits. Larger estimates arise only from separation.
  const CellAverages averages(design, values);
  const Eigen::ArrayXd variances = averages.means * (1 - averages.means);
  if (Eigen::Index cell = 0; !(variances.minCoeff(&cell) > 0)) {
    throw Error("the fit failed: every value is {} for {}, so its log odds are infinite", averages.means[cell],
                design.formatCell(cell, design.getAllFactors(), true));
  }
  // The parameters are the variance parameters, then each cell's offset from its observed logit in standard errors.
  const Eigen::Index term_count = std::ssize(terms);
  const Eigen::Index cell_count = averages.means.size();
  const Eigen::VectorXd observed_logits = (averages.means / (1 - averages.means)).log();
  const Eigen::VectorXd logit_scales =
      (1 / (averages.counts * variances) + 0.5 / static_cast<double>(design.getUnitCount(SamplingUnit::Subject)))
          .sqrt();
  const auto compute_logits = [&](const Eigen::VectorXd& point) -> Eigen::VectorXd {
    return observed_logits + point.tail(cell_count).cwiseProduct(logit_scales);
  };
  LaplaceLikelihood likelihood(design, terms, values);
  const auto compute_deviance = [&](const Eigen::VectorXd& point) {
    return likelihood.computeDeviance(computeRelativeSds(terms, point, variances.mean()), compute_logits(point));
  };
  Eigen::VectorXd start = Eigen::VectorXd::Zero(term_count + cell_count);
  start.head(term_count).fill(0.8);
  const Eigen::VectorXd parameters =
      minimiseDeviance(compute_deviance, std::move(start), term_count, progress.makeSubrange(0, 0.7));

  CellMeansFit fit{.means = compute_logits(parameters),
                   .term_sds = computeRelativeSds(terms, parameters, variances.mean()),
                   .deviance = compute_deviance(parameters)};
  if ((fit.term_sds.array() > kMaxTermSd).any())
    throw Error("the fit failed: subjects or images separate the values 0 and 1 almost perfectly");
  fit.covariance = logit_scales.asDiagonal() *
                   computeParameterCovariance(compute_deviance, parameters, progress.makeSubrange(0.7, 1))
                       .bottomRightCorner(cell_count, cell_count) *
                   logit_scales.asDiagonal();
  fit.compute_df = [&design, terms](const Eigen::VectorXd& /*weights*/, FactorSet effect) {
    return computeDesignDf(design, terms, effect);
  };
  return fit;
}

}  // namespace gazewright::analysis
