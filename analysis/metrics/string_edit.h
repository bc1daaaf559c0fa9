#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/gaze/scanpath.h"

namespace gazewright::analysis {

// Returns 1 - edit distance / longer length, or nullopt if `a` or `b` is empty.
[[nodiscard]] std::optional<double> computeStringEditSimilarity(std::span<const std::size_t> a,
                                                                std::span<const std::size_t> b);

// Returns the row-major indices of the cells of a 5 x 5 grid that `path` visits. As with AOIs, consecutive fixations in
// one cell are one visit, and a fixation outside the image is not a visit.
[[nodiscard]] std::vector<std::size_t> findGridVisits(std::span<const Fixation> path, Size image_px);

}  // namespace gazewright::analysis
