#pragma once

#include <optional>
#include <span>

#include "core/gaze/scanpath.h"

// MultiMatch (Jarodzka, Holmqvist and Nyström 2010).
namespace gazewright::analysis {

// Five similarities, each 1 for identical scanpaths.
struct MultiMatch {
  double vector = 0;
  double direction = 0;
  double length = 0;
  double position = 0;
  std::optional<double> duration;  // nullopt if an aligned fixation has no duration.
};

// Aligns the saccades along the minimum-cost path through their vector differences, and takes the median difference
// along it in each dimension. Distances are normalised by the image diagonal. Returns nullopt if `a` or `b` has fewer
// than three fixations.
[[nodiscard]] std::optional<MultiMatch> computeMultiMatch(std::span<const Fixation> a, std::span<const Fixation> b,
                                                          Size image_px);

}  // namespace gazewright::analysis
