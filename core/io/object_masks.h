#pragma once

#include "core/study/stimulus.h"

namespace gazewright::inline core {

// Sets the region of each AOI with a numeric name to the pixels of that value in `mask_file`, an 8- or 16-bit greyscale
// or indexed image. Value 0 is the background. Adds an AOI for each value that has none.
void applyObjectMask(const Path& mask_file, Stimulus& stimulus);

// Returns the path of the mask of `image`, a path relative to images/, in the dataset at `directory`.
[[nodiscard]] Path getMaskPath(const Path& directory, const Path& image);

}  // namespace gazewright::inline core
