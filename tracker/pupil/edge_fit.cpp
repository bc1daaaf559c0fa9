#include "tracker/pupil/edge_fit.h"

#include <Eigen/Cholesky>
#include <ranges>
#include <utility>

#include "core/base/error.h"
#include "tracker/pupil/networks.h"

namespace gazewright::tracker {
namespace {

constexpr double kMinExplainedVariance = 0.6;  // Fraction of an offset's variance that the image must explain.
constexpr int kIterationCount = 4;
constexpr double kOutlierSds = 2.5;  // An edge with this residual gets half weight.
constexpr int kShapePriorWindowFrames = 300;
constexpr double kShapePriorWeight = 10;

// Fractions of the radius.
constexpr double kOutlineRoughness = 0.006;  // Deviation of a real pupil from an ellipse.
constexpr double kSharpEdgeSd = 0.03;
constexpr double kMinShapeSpread = 0.01;
constexpr double kShapePriorCutoff = 0.05;  // The shape prior's weight decays beyond this stretch residual.

using ShapeVector = Eigen::Matrix<double, 5, 1>;  // Centre x and y, mean radius, stretch x and y.

ShapeVector toShapeVector(const EllipseMatrix& ellipse) {
  return {ellipse.centre.x, ellipse.centre.y, ellipse.getMeanRadius(), ellipse.getStretch().x, ellipse.getStretch().y};
}

EllipseMatrix fromShapeVector(const ShapeVector& shape) {
  return {{shape[0], shape[1]}, shape[2] + shape[3], shape[4], shape[2] - shape[3]};
}

using EdgeValues = Eigen::Array<float, EdgeStrip::kSectorCount, 1>;
using EdgeJacobian = Eigen::Matrix<float, EdgeStrip::kSectorCount, 5>;

// Returns how far the points (`x`, `y`), which are relative to the centre of `outline`, lie outside it, and how far the
// outline there moves outwards with each element of its ShapeVector.
std::pair<EdgeValues, EdgeJacobian> lineariseResiduals(const EllipseMatrix& outline, const EdgeValues& x,
                                                       const EdgeValues& y) {
  const auto apply_inverse_and_normalise = [&](const EdgeValues& u, const EdgeValues& v) {
    const EdgeValues mapped_x = outline.yy * u - outline.xy * v;
    const EdgeValues mapped_y = outline.xx * v - outline.xy * u;
    const EdgeValues scale = (mapped_x.square() + mapped_y.square() + 1e-12F).rsqrt();
    return std::pair<EdgeValues, EdgeValues>(mapped_x * scale, mapped_y * scale);
  };
  const auto [unit_x, unit_y] = apply_inverse_and_normalise(x, y);
  const auto [normal_x, normal_y] = apply_inverse_and_normalise(unit_x, unit_y);
  EdgeJacobian jacobian;
  jacobian.array().col(0) = normal_x;
  jacobian.array().col(1) = normal_y;
  jacobian.array().col(2) = normal_x * unit_x + normal_y * unit_y;
  jacobian.array().col(3) = normal_x * unit_x - normal_y * unit_y;
  jacobian.array().col(4) = normal_x * unit_y + normal_y * unit_x;
  return {(x - outline.xx * unit_x - outline.xy * unit_y) * normal_x +
              (y - outline.xy * unit_x - outline.yy * unit_y) * normal_y,
          jacobian};
}

}  // namespace

std::vector<EdgePoint> EdgeFinder::findEdges(const GreyImage& frame, const EllipseMatrix& outline) {
  const std::span<float> strip = strip_.sampleStrip(frame, outline);
  normaliseStrip(strip);
  const std::span<const float> outputs = pass_.forward(strip);
  std::vector<EdgePoint> edges;
  edges.reserve(EdgeStrip::kSectorCount);
  for (int sector = 0; sector < EdgeStrip::kSectorCount; ++sector) {
    const Ray ray = EdgeStrip::computeSectorRay(outline, sector);
    const float* sector_outputs = &outputs[sector * nn::kChannelBlock];
    // The network outputs a posterior that includes the prior of its training offsets. This divides the prior out.
    const double variance = 2 * std::exp(2 * sector_outputs[edge_regressor::LogError]);
    const double explained_variance = 1 - variance / square(edge_regressor::kOffsetSd);
    if (explained_variance < kMinExplainedVariance ||
        !Size{frame.cols, frame.rows}.contains(ray.position + ray.step * 3))
      continue;
    edges.push_back({ray.position + ray.step * (sector_outputs[edge_regressor::Offset] / explained_variance),
                     EdgeStrip::computeStepPx(outline) * std::sqrt(variance / explained_variance)});
  }
  return edges;
}

void PupilShapePrior::addObservation(const EllipseMatrix& pupil) {
  const Point change = pupil.getStretch() / pupil.getMeanRadius() - stretch_;
  frame_count_ = std::min(frame_count_ + 1, kShapePriorWindowFrames);
  stretch_ += change / frame_count_;
  spread_ = std::max(kMinShapeSpread, spread_ * (norm(change) > spread_ ? 1.1 : 1 / 1.1));
}

// Iteratively reweighted least squares with Student-t weights: the edge errors and the stretch are both heavy-tailed.
EdgeFit fitEdges(std::span<const EdgePoint> edges, const EllipseMatrix& prior, double prior_sd_px,
                 const PupilShapePrior& shape_prior) {
  requireOption(edges.size() <= EdgeStrip::kSectorCount, "edges.size()", edges.size(),
                "must not exceed the sector count");
  const double radius = prior.getMeanRadius();
  const ShapeVector expected_shape = toShapeVector(prior);
  const double prior_weight = 1 / square(prior_sd_px);
  // The positions are relative to the prior's centre, where single precision suffices.
  EdgeValues edge_x = EdgeValues::Constant(radius);
  EdgeValues edge_y = EdgeValues::Zero();
  EdgeValues edge_variances = EdgeValues::Constant(INFINITY);
  for (const auto [i, edge] : std::views::enumerate(edges)) {
    edge_x[i] = edge.position.x - prior.centre.x;
    edge_y[i] = edge.position.y - prior.centre.y;
    edge_variances[i] = square(edge.sd_px) + square(kOutlineRoughness * radius);
  }
  EdgeFit fit{prior};
  for (int iteration = 0; iteration < kIterationCount; ++iteration) {
    const ShapeVector shape = toShapeVector(fit.pupil);
    const auto [residuals, jacobian] = lineariseResiduals(fit.pupil, edge_x - (fit.pupil.centre.x - prior.centre.x),
                                                          edge_y - (fit.pupil.centre.y - prior.centre.y));
    const EdgeValues variances = edge_variances + (residuals * (iteration == 0 ? 0 : 1 / kOutlierSds)).square();
    const EdgeJacobian weighted_jacobian = jacobian.array().colwise() * variances.inverse().eval();
    Eigen::Matrix<double, 5, 5> normal_matrix =
        weighted_jacobian.transpose().lazyProduct(jacobian).eval().cast<double>();
    normal_matrix.diagonal().array() += prior_weight;
    ShapeVector rhs = prior_weight * (expected_shape - shape) +
                      weighted_jacobian.transpose().lazyProduct(residuals.matrix()).eval().cast<double>();
    fit.support = (1 + variances / square(kSharpEdgeSd * radius)).inverse().mean();
    const Point stretch_residual = shape_prior.getStretch() * radius - fit.pupil.getStretch();
    const double shape_prior_weight = kShapePriorWeight /
                                      (square(shape_prior.getSpread() * radius) + squaredNorm(stretch_residual)) /
                                      (1 + squaredNorm(stretch_residual) / square(kShapePriorCutoff * radius));
    normal_matrix.diagonal().tail<2>().array() += shape_prior_weight;
    rhs.tail<2>() += shape_prior_weight * Eigen::Vector2d(stretch_residual.x, stretch_residual.y);
    fit.pupil = fromShapeVector(shape + normal_matrix.llt().solve(rhs));
    if (!(fit.pupil.getMinorAxis() > 0.5 * prior.getMinorAxis())) return {prior};
  }
  return fit;
}

}  // namespace gazewright::tracker
