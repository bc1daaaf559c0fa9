#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection/selection.h"

// Orders and seeds that follow from the gaze data alone. Whatever breaks ties, sums in single precision or consumes
// random numbers uses them, so that renaming a subject changes no result.
namespace gazewright::analysis {

// Compares the fixations lexicographically, then the pixels per degree.
[[nodiscard]] bool isCanonicallyBefore(const Scanpath& a, const Scanpath& b);

// Returns the indices of `scanpaths`, sorted by isCanonicallyBefore().
[[nodiscard]] std::vector<std::size_t> getCanonicalOrder(std::span<const Scanpath> scanpaths);

// Returns `image` with its scanpaths and sources in canonical order.
[[nodiscard]] ViewedImage sortCanonically(ViewedImage image);

// Returns a hash of the fixation positions of `path`, identical on every platform.
[[nodiscard]] std::uint64_t hashPositions(const Scanpath& path);

// Returns the ids of the subjects with a scanpath in `images`, ordered by scanpath count, then by a hash of the data.
[[nodiscard]] std::vector<std::string> listSubjectsCanonically(std::span<const ViewedImage> images);

}  // namespace gazewright::analysis
