#pragma once

#include "experiment/runner/session_context.h"

namespace gazewright::experiment {

// Runs the remainder of a session: calibration, instructions, the trials not yet started, and the closing validation.
// Returns false if the operator aborted.
bool runProtocol(SessionContext& context);

}  // namespace gazewright::experiment
