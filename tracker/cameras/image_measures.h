#pragma once

#include <optional>

#include "core/geometry/point.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// Returns the 90th percentile of the grey levels around `pupil`, or of the whole `image` without one. It is the level
// of the skin and the sclera, since the glints cover less than a tenth of that region.
[[nodiscard]] double measureBrightness(const GreyImage& image, const std::optional<Ellipse>& pupil);

// Returns the fraction, from 0 to 1, of the contrast across the edge of `pupil` that falls within its steepest 2 px:
// the median of 32 radial profiles. It does not depend on brightness. Returns nullopt if the edge has no contrast.
[[nodiscard]] std::optional<double> measureSharpness(const GreyImage& image, const Ellipse& pupil);

}  // namespace gazewright::tracker
