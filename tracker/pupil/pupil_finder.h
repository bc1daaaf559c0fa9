#pragma once

#include <optional>
#include <vector>

#include "core/nn/fixed_point_pass.h"
#include "tracker/pupil/patch.h"

namespace gazewright::tracker {

// Returns whether `position_px` can be the pupil of the eye that last had `known_pupil`. The limit of five diameters
// is 10 to 40 mm, and a person's eyes are at least 50 mm apart.
[[nodiscard]] inline bool isSameEye(Point position_px, const Ellipse& known_pupil) {
  return distance(position_px, known_pupil.centre) <= 5 * known_pupil.major;
}

struct PupilCandidate {
  EllipseMatrix circle;
  double probability = 0;  // The probabilities sum to at most 1; the remainder is that of no pupil.
};

// Proposes pupil candidates in a whole frame.
class PupilFinder {
 public:
  // `network` must outlive this object.
  explicit PupilFinder(const nn::FixedPointNetwork& network) : network_(&network) {}

  // Downsamples `frame` by the factor `downsampling`, and returns up to three candidates by descending probability.
  // The eye that has `excluded_pupil` takes no share of the probability.
  [[nodiscard]] std::vector<PupilCandidate> findCandidates(const GreyImage& frame, int downsampling,
                                                           std::optional<Ellipse> excluded_pupil = std::nullopt);

 private:
  nn::FixedPointPass& getPass(Size size);

  const nn::FixedPointNetwork* network_;
  PatchSampler sampler_;
  std::vector<nn::FixedPointPass> passes_;
};

}  // namespace gazewright::tracker
