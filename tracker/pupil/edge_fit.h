#pragma once

#include <span>
#include <vector>

#include "core/nn/fixed_point_pass.h"
#include "tracker/pupil/edge_strip.h"

namespace gazewright::tracker {

// A point on the pupil's edge.
struct EdgePoint {
  Point position;
  double sd_px = 0;  // Normal to the edge.
};

// Measures the pupil's edge near an outline, once per sector.
class EdgeFinder {
 public:
  // `network` must outlive this object.
  explicit EdgeFinder(const nn::FixedPointNetwork& network) : pass_(network, EdgeStrip::kSize) {}

  // Omits sectors that are outside `frame` or occluded by a lid, lashes or a reflection.
  [[nodiscard]] std::vector<EdgePoint> findEdges(const GreyImage& frame, const EllipseMatrix& outline);

 private:
  EdgeStrip strip_;
  nn::FixedPointPass pass_;
};

// Running estimate of one subject's pupil shape in one camera, initially near circular. A partial outline determines
// the centre accurately only if the shape is known.
class PupilShapePrior {
 public:
  void addObservation(const EllipseMatrix& pupil);

  // Both are fractions of the mean radius.
  [[nodiscard]] Point getStretch() const { return stretch_; }
  [[nodiscard]] double getSpread() const { return spread_; }

 private:
  Point stretch_;
  double spread_ = 0.04;  // Approximate median distance of a frame's stretch from `stretch_`.
  int frame_count_ = 10;  // Initially the pseudo-count of the circular shape.
};

struct EdgeFit {
  EllipseMatrix pupil;
  double support = 0;  // Fraction of the outline that lies on a sharp edge, in [0, 1].
};

// Fits an ellipse to `edges`, at most one per sector, starting from `prior`, whose expected error is `prior_sd_px`.
// Outlier edges are down-weighted. `shape_prior` determines the shape if `edges` does not constrain it.
[[nodiscard]] EdgeFit fitEdges(std::span<const EdgePoint> edges, const EllipseMatrix& prior, double prior_sd_px,
                               const PupilShapePrior& shape_prior);

}  // namespace gazewright::tracker
