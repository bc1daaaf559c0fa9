#pragma once

#include "core/study/stimulus.h"

namespace gazewright::inline core {

// Writes the pixels of `stimulus`, without metadata, to `image_path`. Returns the copy, as input for writeAoiFile.
[[nodiscard]] Stimulus exportStimulusImage(Stimulus stimulus, const Path& image_path);

}  // namespace gazewright::inline core
