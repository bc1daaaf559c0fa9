#pragma once

#include <string>
#include <vector>

#include "experiment/runner/frame_loop.h"

namespace gazewright::experiment {

// Presents the set-up screen until the operator continues, or a single frame unless `is_interactive`. A camera's
// exposure and gain are adjusted meanwhile, and are locked before the function returns. Returns the warnings about the
// camera and the onsets. Throws Interruption on an abort, and Error if the camera stops during a non-interactive
// set-up.
[[nodiscard]] std::vector<std::string> runRigSetup(FrameLoop& frame_loop, SourceKind source_kind, int background_grey,
                                                   bool is_interactive);

}  // namespace gazewright::experiment
