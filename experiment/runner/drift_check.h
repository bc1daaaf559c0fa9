#pragma once

#include <optional>

#include "experiment/runner/session_context.h"

namespace gazewright::experiment {

// Presents the central target until it is fixated. Returns nullopt after a 5 s timeout, which also occurs if the offset
// exceeds max_drift_deg.
[[nodiscard]] std::optional<DriftCheck> checkDrift(SessionContext& context);

}  // namespace gazewright::experiment
