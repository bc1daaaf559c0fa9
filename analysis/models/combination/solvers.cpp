#include "analysis/models/combination/solvers.h"

#include <nlopt.h>

#include <Eigen/Core>
#include <exception>
#include <numeric>
#include <opencv2/core.hpp>

#include "analysis/models/common/conspicuity/image_planes.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

// Scales `weights` to a sum of 1. Fails if none is positive.
ExpectedWeights normaliseWeights(MapWeights weights) {
  constexpr double kEpsilon = 1e-9;  // SLSQP's residual at a bound.
  const double max_weight = std::ranges::max(weights);
  std::ranges::replace_if(weights, [&](double weight) { return weight < kEpsilon * max_weight; }, 0.0);
  const double sum = std::reduce(weights.begin(), weights.end());
  if (!(sum > 0) || !std::isfinite(sum)) return std::unexpected("no map is higher where people looked");
  for (double& weight : weights) weight /= sum;
  return weights;
}

// D' is invariant to the scale of the weights, so every evaluated point is a candidate, even an infeasible one.
class DPrimeOptimiser {
 public:
  explicit DPrimeOptimiser(const std::function<DPrimeSum(const MapWeights&)>& objective) : objective_(&objective) {
    const DPrimeSum equal_weight_sum = objective(makeEqualWeights());
    scanpath_count_ = equal_weight_sum.count;
    if (!equal_weight_sum.reason.empty()) best_weights_ = std::unexpected(equal_weight_sum.reason);
  }

  // An undefined D' counts as 0, so that the optimiser cannot raise the mean by dropping a scanpath.
  double evaluateCandidate(const MapWeights& weights, double* gradient = nullptr) {
    const DPrimeSum total = (*objective_)(weights);
    const double mean = total.sum / static_cast<double>(scanpath_count_);
    for (int index = 0; index < kMapCount; ++index) {
      has_gradient_[index] = has_gradient_[index] || total.gradient[index] != 0;
      if (gradient != nullptr) gradient[index] = total.gradient[index] / static_cast<double>(scanpath_count_);
    }
    if (total.count > 0 && (!best_weights_ || mean > best_mean_)) {
      best_weights_ = weights;
      best_mean_ = mean;
    }
    return mean;
  }

  void optimiseFrom(MapWeights weights) {
    constexpr int kMaxEvaluations = 80;
    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> solver(nlopt_create(NLOPT_LD_SLSQP, kMapCount),
                                                                        nlopt_destroy);
    solver_ = solver.get();
    nlopt_set_max_objective(solver_, evaluateObjective, this);
    nlopt_set_lower_bounds1(solver_, 0);
    nlopt_add_equality_constraint(solver_, evaluateSumConstraint, nullptr, 1e-8);
    nlopt_set_ftol_abs(solver_, 1e-4);
    nlopt_set_maxeval(solver_, kMaxEvaluations);
    double final_value = 0;
    // D' is not smooth, so SLSQP may fail. The status is ignored, because the best evaluated point is still valid.
    nlopt_optimize(solver_, weights.data(), &final_value);
    if (exception_) std::rethrow_exception(exception_);
  }

  [[nodiscard]] bool isDefined() const { return scanpath_count_ > 0; }

  // Sets the weights of constant maps, whose gradient was always 0, to 0.
  [[nodiscard]] ExpectedWeights getBestWeights() const {
    if (!best_weights_) return best_weights_;
    MapWeights weights = *best_weights_;
    for (int index = 0; index < kMapCount; ++index) weights[index] *= has_gradient_[index] ? 1 : 0;
    return normaliseWeights(weights).or_else([&](std::string_view) { return normaliseWeights(*best_weights_); });
  }

 private:
  // Exceptions must not propagate through NLopt, which is a C library.
  static double evaluateObjective(unsigned /*count*/, const double* point, double* gradient, void* self) {
    DPrimeOptimiser& optimiser = *static_cast<DPrimeOptimiser*>(self);
    try {
      MapWeights weights;
      std::transform(point, point + kMapCount, weights.begin(), [](double weight) { return weight > 0 ? weight : 0; });
      return optimiser.evaluateCandidate(weights, gradient);
    } catch (...) {
      optimiser.exception_ = std::current_exception();
      nlopt_force_stop(optimiser.solver_);
      return 0;
    }
  }

  static double evaluateSumConstraint(unsigned count, const double* point, double* gradient, void* /*data*/) {
    if (gradient != nullptr) std::fill_n(gradient, count, 1.0);
    return std::reduce(point, point + count) - 1;
  }

  const std::function<DPrimeSum(const MapWeights&)>* objective_;
  std::size_t scanpath_count_ = 0;
  ExpectedWeights best_weights_ = std::unexpected("there are no scanpaths");
  double best_mean_ = 0;
  std::array<bool, kMapCount> has_gradient_{};
  nlopt_opt solver_ = nullptr;
  std::exception_ptr exception_;
};

}  // namespace

ExpectedWeights maximiseDPrime(const std::function<DPrimeSum(const MapWeights&)>& objective) {
  DPrimeOptimiser optimiser(objective);
  if (!optimiser.isDefined()) return optimiser.getBestWeights();
  for (int index = 0; index < kMapCount; ++index) optimiser.evaluateCandidate(makeSingleMapWeights(index));
  optimiser.optimiseFrom(optimiser.getBestWeights().value_or(makeEqualWeights()));
  optimiser.optimiseFrom(makeEqualWeights());
  return optimiser.getBestWeights();
}

ExpectedWeights fitScanpath(const ConspicuityMaps& maps, const PeakRegions& regions, const PeakTable& peaks,
                            std::size_t scanpath_index) {
  ExpectedWeights fitted =
      maximiseDPrime([&](const MapWeights& weights) { return peaks.computeDPrimeSum(weights, scanpath_index); });
  if (!fitted) return fitted;
  // Pruning is exact for single maps, but can overestimate the D' of a mixture.
  std::optional<double> best_d_prime =
      toOptional(computeDPrimes(maps.combineMaps(*fitted), regions, {&regions.paths[scanpath_index], 1}).front());
  for (int index = 0; index < kMapCount; ++index) {
    const DPrimeSum single_map_sum = peaks.computeDPrimeSum(makeSingleMapWeights(index), scanpath_index);
    if (single_map_sum.count == 0 || single_map_sum.sum <= best_d_prime) continue;
    fitted = makeSingleMapWeights(index);
    best_d_prime = single_map_sum.sum;
  }
  return fitted;
}

// The paper specifies neither k nor a density measure. We count the mixtures within a radius of each centre. The radius
// is the median distance of a mixture from its cluster's centre.
ExpectedWeights findDensestCluster(std::span<const MapWeights> mixtures, Random random) {
  if (mixtures.empty()) return std::unexpected("no scanpath has an A*");
  const int count = static_cast<int>(mixtures.size());
  cv::Mat1f points(count, kMapCount);
  for (int row = 0; row < count; ++row) std::ranges::copy(mixtures[row], points[row]);
  const int cluster_count = std::clamp(cvRound(std::sqrt(count / 2.0)), 1, 8);
  cv::Mat1f centres = points.row(0);
  cv::Mat1i labels(count, 1, 0);
  if (count > 1) {  // cv::kmeans treats a single row as a list of scalars.
    centres.release();
    cv::theRNG().state = random.generateBits() | 1;
    cv::kmeans(points, cluster_count, labels, {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 50, 1e-3}, 3,
               cv::KMEANS_PP_CENTERS, centres);
  }
  const auto get_squared_distance = [&](int row, int cluster) {
    return cv::normL2Sqr<float, float>(points[row], centres[cluster], kMapCount);
  };
  std::vector<double> squared_distances(count);
  for (int row = 0; row < count; ++row) squared_distances[row] = get_squared_distance(row, labels(row));
  const double squared_radius = computeMedian(squared_distances);
  std::vector<int> neighbour_counts(centres.rows);
  for (int cluster = 0; cluster < centres.rows; ++cluster) {
    for (int row = 0; row < count; ++row)
      neighbour_counts[cluster] += get_squared_distance(row, cluster) <= squared_radius ? 1 : 0;
  }
  MapWeights centre;
  std::copy_n(centres[static_cast<int>(std::ranges::max_element(neighbour_counts) - neighbour_counts.begin())],
              kMapCount, centre.begin());
  return normaliseWeights(centre);
}

NormalEquations::NormalEquations(const ConspicuityMaps& maps, std::span<const Scanpath> scanpaths) {
  constexpr double kFixationSdDeg = 0.7;
  const SaliencyMap grid = maps[0];
  cv::Mat1f density(grid.cells.size(), 0.0F);
  for (const Scanpath& path : scanpaths) {
    for (const Fixation& fixation : path.fixations) {
      if (grid.image_px.contains(fixation.position_px))
        density(grid.findCell(fixation.position_px)) += 1.0F / static_cast<float>(path.fixations.size());
    }
  }
  // All scanpaths have equal weight, as in Sp.
  const auto scanpath_count = static_cast<double>(scanpaths.size());
  density = poolCells(density, kFixationSdDeg);
  const Eigen::Map<const Eigen::MatrixXf> by_cell(maps.getStack()[0], maps.getStack().cols, kMapCount);
  const Eigen::MatrixXf centred = by_cell.rowwise() - by_cell.colwise().mean();
  for (int a = 0; a < kMapCount; ++a) {
    rhs[a] = centred.col(a).dot(Eigen::Map<const Eigen::VectorXf>(density[0], centred.rows()));
    for (int b = 0; b <= a; ++b) {
      gram_matrix[a][b] = gram_matrix[b][a] =
          scanpath_count * centred.col(a).dot(centred.col(b)) / maps.getStack().cols;
    }
  }
}

void NormalEquations::merge(const NormalEquations& other) {
  for (int a = 0; a < kMapCount; ++a) {
    rhs[a] += other.rhs[a];
    for (int b = 0; b < kMapCount; ++b) gram_matrix[a][b] += other.gram_matrix[a][b];
  }
}

// The problem is small and convex, so projected coordinate descent solves it.
ExpectedWeights NormalEquations::solveNonNegative() const {
  constexpr int kSweepCount = 2000;
  MapWeights weights{};
  for (int sweep = 0; sweep < kSweepCount; ++sweep) {
    for (int index = 0; index < kMapCount; ++index) {
      if (gram_matrix[index][index] <= 0) continue;
      const double residual =
          rhs[index] - std::inner_product(weights.begin(), weights.end(), gram_matrix[index].begin(), 0.0);
      weights[index] = std::max(0.0, weights[index] + residual / gram_matrix[index][index]);
    }
  }
  return normaliseWeights(weights);
}

}  // namespace gazewright::analysis
