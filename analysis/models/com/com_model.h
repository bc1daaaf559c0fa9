#pragma once

#include "analysis/models/com/stages.h"
#include "analysis/models/common/density/oculomotor_bias.h"
#include "analysis/models/common/model.h"

namespace gazewright::analysis {

// Creates the three-stage attention model of Faisal et al. (1999), section 4. Uses the study's fitted weights if they
// exist, and throws Error if they are corrupt.
// Sampled scanpaths take their durations from `bias`.
[[nodiscard]] std::unique_ptr<const Model> makeComModel(const ModelContext& context, const OculomotorBias& bias);

}  // namespace gazewright::analysis
