#pragma once

#include <optional>
#include <span>

#include "core/gaze/scanpath.h"

namespace gazewright::analysis {

enum class ScanMatchTiming { WithDuration, OrderOnly };

// ScanMatch (Cristino, Mathôt, Theeuwes and Gilchrist 2010) on 16 x 12 bins, with a threshold of 3.5 bins and no gap
// penalty: 1 for identical scanpaths, 0 if no two fixations are within the threshold. With durations, a fixation gives
// one symbol per 50 ms. A fixation outside the image is assigned to the nearest bin. Returns nullopt if `a` or `b` has
// no symbol, lacks a required duration, or is longer than one hour.
[[nodiscard]] std::optional<double> computeScanMatch(std::span<const Fixation> a, std::span<const Fixation> b,
                                                     Size image_px,
                                                     ScanMatchTiming timing = ScanMatchTiming::WithDuration);

}  // namespace gazewright::analysis
