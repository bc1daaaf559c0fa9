#pragma once

#include <span>
#include <vector>

#include "core/gaze/eye_features.h"
#include "tracker/calibration/glint_pattern.h"

namespace gazewright::tracker {

// Returns the patterns that recur in `frames`, by descending support. Reflections on spectacles and spots of the iris
// also form patterns, so the caller must check how a pattern moves. Every frame must have a pupil.
[[nodiscard]] std::vector<GlintPattern> learnGlintPatterns(std::span<const EyeFeatures* const> frames);

}  // namespace gazewright::tracker
