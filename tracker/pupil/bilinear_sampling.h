#pragma once

#include <cstddef>
#include <span>

#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

inline constexpr std::size_t kSampleBlockSize = 16;

// Interpolates `image`, which has at least 2 x 2 pixels, at the positions (`x`, `y`), and replicates its border. The
// three spans have the same size, a multiple of kSampleBlockSize.
void sampleBilinear(const GreyImage& image, std::span<const float> x, std::span<const float> y,
                    std::span<float> intensities);

}  // namespace gazewright::tracker
